camrail_test(playback
  SOURCES drive_test.cpp nudge_test.cpp playback_test.cpp property_test.cpp run_up_test.cpp source_test.cpp take_test.cpp
  LIBRARIES camrail::playback)
