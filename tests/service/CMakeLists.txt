camrail_test(service SOURCES limits_test.cpp LIBRARIES camrail::service camrail_test_support)
