camrail_library(rail
  SOURCES bank.cpp base_frame.cpp basis.cpp find_warnings.cpp head_angles.cpp nearest.cpp rail.cpp smoothing.cpp space.cpp timing.cpp
          validate.cpp
  PUBLIC camrail::curve
  PRIVATE fmt::fmt)
