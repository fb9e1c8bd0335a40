camrail_test(service SOURCES editing_test.cpp limits_test.cpp markers_test.cpp outputs_test.cpp playbacks_test.cpp
  subscriptions_test.cpp
  LIBRARIES camrail::outputs camrail_test_support)
