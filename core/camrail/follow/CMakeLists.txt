camrail_library(follow
  SOURCES connection.cpp fetch.cpp follower_clock.cpp follower_core.cpp leg_history.cpp version.cpp
  PUBLIC camrail::document
  PRIVATE fmt::fmt-header-only)
