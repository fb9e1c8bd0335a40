camrail_library(playback
  SOURCES checks.cpp cue.cpp leg.cpp planner.cpp playback.cpp settings.cpp source.cpp
  PUBLIC camrail::rail camrail::time
  PRIVATE fmt::fmt)
