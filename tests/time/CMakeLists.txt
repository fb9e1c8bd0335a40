camrail_test(time SOURCES frame_rate_test.cpp ticks_test.cpp timecode_test.cpp LIBRARIES camrail::time)
