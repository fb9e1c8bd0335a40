camrail_test(motion SOURCES motion_check_test.cpp process_test.cpp LIBRARIES camrail::motion)
