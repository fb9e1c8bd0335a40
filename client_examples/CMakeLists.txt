add_executable(stream_playheads cpp/stream_playheads.cpp)
camrail_compile_rules(stream_playheads)
target_link_libraries(stream_playheads PRIVATE camrail::client fmt::fmt)

file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/proto ${PROJECT_SOURCE_DIR}/proto/camrail/v1/*.proto)
camrail_python_stubs(camrail_python ${PROJECT_SOURCE_DIR}/proto ${schemas})
