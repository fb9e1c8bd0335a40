camrail_test(e2e
  SOURCES bad_input_test.cpp lifecycle_test.cpp rail_calls_test.cpp shared_playback_test.cpp slow_subscriber_test.cpp
  LIBRARIES camrail::client camrail_test_support)
camrail_python_test(e2e deaf_grpc_client_test.py playhead_fast_path_test.py)
