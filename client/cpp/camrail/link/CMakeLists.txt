camrail_library(link
  SOURCES address.cpp follower_threads.cpp host_port.cpp tcp_transport.cpp
  PUBLIC camrail::follow
  PRIVATE Boost::headers fmt::fmt-header-only Threads::Threads $<$<BOOL:${WIN32}>:ws2_32>)
