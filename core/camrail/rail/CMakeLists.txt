camrail_library(rail
  SOURCES aim.cpp bank.cpp base_frame.cpp basis.cpp find_warnings.cpp gaze.cpp head_angles.cpp lens_keys.cpp
          motion_check.cpp motion_probe.cpp motion_tally.cpp nearest.cpp placement.cpp rail.cpp schedule.cpp
          shortest_duration.cpp smoothing.cpp space.cpp timing.cpp validate.cpp
  PUBLIC camrail::curve
  PRIVATE Boost::headers fmt::fmt-header-only)
