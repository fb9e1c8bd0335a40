camrail_library(stage
  SOURCES freed_feed.cpp opentrack_feed.cpp udp_output.cpp
  PUBLIC camrail::service
  PRIVATE camrail::export camrail::tracking Boost::headers Threads::Threads)
