camrail_library(osc
  SOURCES
    desk.cpp
    feedback.cpp
    link.cpp
    osc_door.cpp
    packet.cpp
    receivers.cpp
    requests.cpp
    senders.cpp
  PUBLIC camrail::net
  PRIVATE PkgConfig::LIBLO)
