camrail_library(rail
  SOURCES aim.cpp bank.cpp base_frame.cpp basis.cpp easing_cost.cpp find_warnings.cpp gaze.cpp head_angles.cpp
          head_keys.cpp lens_keys.cpp nearest.cpp placement.cpp rail.cpp schedule.cpp shake.cpp smoothing.cpp
          space.cpp swerves.cpp timing.cpp twist.cpp validate.cpp validate_baked.cpp
  PUBLIC camrail::curve
  PRIVATE fmt::fmt-header-only)
