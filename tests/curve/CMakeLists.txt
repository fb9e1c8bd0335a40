camrail_test(curve SOURCES arc_length_test.cpp maths_test.cpp spline_test.cpp tables_test.cpp LIBRARIES camrail::curve)
