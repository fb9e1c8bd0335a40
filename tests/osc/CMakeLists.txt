camrail_test(osc SOURCES requests_test.cpp stage_test.cpp LIBRARIES camrail::osc)
camrail_python_test(osc door_test.py)
