camrail_library(playback
  SOURCES chase.cpp checks.cpp crossings.cpp cue.cpp frame.cpp frame_blend.cpp house_mark.cpp leg.cpp leg_steps.cpp
    nudge.cpp planner.cpp playback.cpp playback_house.cpp run_up.cpp sequence_markers.cpp settings.cpp shot_aim.cpp source.cpp
  PUBLIC camrail::rail camrail::time
  PRIVATE fmt::fmt-header-only)
