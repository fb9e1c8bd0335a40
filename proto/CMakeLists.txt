# The schema as C++: "camrail/v1/<name>.pb.h". gRPC needs no generated code, as both of its ends
# carry plain bytes.
file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} camrail/v1/*.proto)
camrail_protobuf_library(camrail_proto ${CMAKE_CURRENT_SOURCE_DIR} ${schemas})
add_library(camrail::proto ALIAS camrail_proto)
