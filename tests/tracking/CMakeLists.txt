camrail_test(tracking SOURCES codec_test.cpp reader_test.cpp take_test.cpp LIBRARIES camrail::tracking)
camrail_python_test(tracking monitor_test.py record_test.py round_trip_test.py)
