camrail_test(wire
  SOURCES
    json_test.cpp
    playback_test.cpp
    rail_calls_test.cpp
    rail_file_test.cpp
    text_and_framing_test.cpp
  LIBRARIES camrail::wire camrail_test_support)
