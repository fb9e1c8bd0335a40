camrail_library(client
  SOURCES
    address.cpp
    client.cpp
    client_calls.cpp
    follower.cpp
    follower_link.cpp
    follower_loader.cpp
    frame_blend.cpp
    grpc_transport.cpp
    leg_history.cpp
    rail_reader.cpp
    tcp_transport.cpp
  PUBLIC camrail::wire
  PRIVATE Boost::headers fmt::fmt OpenSSL::SSL PkgConfig::GRPC Threads::Threads)
