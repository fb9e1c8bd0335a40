camrail_library(rail
  SOURCES aim.cpp bank.cpp base_frame.cpp basis.cpp find_warnings.cpp gaze.cpp head_angles.cpp lens_keys.cpp
          nearest.cpp placement.cpp rail.cpp schedule.cpp smoothing.cpp space.cpp timing.cpp validate.cpp
  PUBLIC camrail::curve
  PRIVATE fmt::fmt)
