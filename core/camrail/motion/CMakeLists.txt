camrail_library(motion
  SOURCES cells.cpp despike.cpp deviation.cpp fit_limits.cpp motion_check.cpp motion_probe.cpp motion_tally.cpp
          picture.cpp process.cpp retime.cpp shortest_duration.cpp simplify.cpp smooth.cpp take.cpp
  PUBLIC camrail::playback
  PRIVATE Boost::headers fmt::fmt-header-only)
