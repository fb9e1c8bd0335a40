camrail_library(client
  SOURCES
    address.cpp
    client.cpp
    grpc_transport.cpp
    rail_reader.cpp
    tcp_transport.cpp
  PUBLIC camrail::wire
  PRIVATE Boost::headers fmt::fmt PkgConfig::GRPC Threads::Threads)
