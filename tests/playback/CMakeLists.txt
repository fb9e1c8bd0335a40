camrail_test(playback
  SOURCES drive_test.cpp playback_test.cpp property_test.cpp source_test.cpp take_test.cpp
  LIBRARIES camrail::playback)
