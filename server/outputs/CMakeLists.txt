camrail_library(outputs
  SOURCES freed_encoder.cpp opentrack_encoder.cpp udp_output.cpp
  PUBLIC camrail::api
  PRIVATE camrail::export camrail::link camrail::tracking Boost::headers Threads::Threads)
