camrail_library(client
  SOURCES client.cpp client_calls.cpp connect.cpp follower.cpp grpc_transport.cpp rail_reader.cpp
  PUBLIC camrail::wire
  PRIVATE camrail::link Boost::headers fmt::fmt OpenSSL::SSL PkgConfig::GRPC Threads::Threads)
