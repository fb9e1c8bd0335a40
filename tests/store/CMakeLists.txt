camrail_test(store SOURCES store_test.cpp LIBRARIES camrail::store camrail_test_support)
