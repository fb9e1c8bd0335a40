camrail_test(threads SOURCES threads_test.cpp LIBRARIES camrail::live)
