camrail_test(service SOURCES limits_test.cpp playbacks_test.cpp subscriptions_test.cpp
  LIBRARIES camrail::service camrail_test_support)
