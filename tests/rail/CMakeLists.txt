camrail_test(rail SOURCES allocation_test.cpp frame_test.cpp motion_check_test.cpp nearest_test.cpp
                          rail_test.cpp shot_test.cpp validate_test.cpp
             LIBRARIES camrail::rail camrail_test_heap)
