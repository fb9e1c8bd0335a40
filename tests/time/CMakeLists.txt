camrail_test(time SOURCES frame_rate_test.cpp LIBRARIES camrail::time)
