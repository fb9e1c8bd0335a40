camrail_library(playback
  SOURCES checks.cpp crossings.cpp
    cue.cpp frame.cpp frame_blend.cpp leg.cpp planner.cpp playback.cpp sequence_markers.cpp
    settings.cpp shot_aim.cpp source.cpp
  PUBLIC camrail::rail camrail::time
  PRIVATE fmt::fmt-header-only)
