find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto
          PATHS ${CMAKE_SYSTEM_PREFIX_PATH} REQUIRED)
camrail_protobuf_library(camrail_health_proto ${GRPC_PROTO_DIR} grpc/health/v1/health.proto)

camrail_library(grpc
  SOURCES grpc_call.cpp grpc_credentials.cpp grpc_door.cpp grpc_health.cpp grpc_methods.cpp grpc_queue.cpp
  PUBLIC camrail::net
  PRIVATE camrail_health_proto ${GRPC_REFLECTION_LIBRARY} PkgConfig::GRPC)
