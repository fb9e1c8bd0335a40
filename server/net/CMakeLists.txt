find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto
          PATHS ${CMAKE_SYSTEM_PREFIX_PATH} REQUIRED)
camrail_protobuf_library(camrail_health_proto ${GRPC_PROTO_DIR} grpc/health/v1/health.proto)

camrail_library(net
  SOURCES
    gate.cpp
    grpc_call.cpp
    grpc_door.cpp
    grpc_health.cpp
    grpc_methods.cpp
    grpc_queue.cpp
    listener.cpp
    stream.cpp
    tcp_connection.cpp
    tls_identity.cpp
    waker.cpp
  PUBLIC camrail::service Boost::headers Threads::Threads
  PRIVATE camrail_health_proto ${GRPC_REFLECTION_LIBRARY} OpenSSL::SSL PkgConfig::GRPC)
