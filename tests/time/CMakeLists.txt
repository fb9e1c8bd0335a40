camrail_test(time SOURCES clock_estimator_test.cpp frame_rate_test.cpp ticks_test.cpp timecode_test.cpp LIBRARIES camrail::time)
