camrail_test(client SOURCES client_test.cpp failure_test.cpp follower_test.cpp LIBRARIES camrail::client camrail_test_support)
