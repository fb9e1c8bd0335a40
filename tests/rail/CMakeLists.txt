camrail_test(rail SOURCES allocation_test.cpp frame_test.cpp nearest_test.cpp rail_test.cpp shot_test.cpp
                          validate_test.cpp
             LIBRARIES camrail::motion camrail_test_heap)
