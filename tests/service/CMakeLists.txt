camrail_test(service SOURCES editing_test.cpp limits_test.cpp markers_test.cpp playbacks_test.cpp subscriptions_test.cpp
  LIBRARIES camrail::service camrail_test_support)
