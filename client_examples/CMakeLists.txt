foreach(example render_loop stream_playheads)
  add_executable(${example} cpp/${example}.cpp)
  camrail_compile_rules(${example})
  target_link_libraries(${example} PRIVATE camrail::client fmt::fmt)
endforeach()

file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/proto ${PROJECT_SOURCE_DIR}/proto/camrail/v1/*.proto)
camrail_python_stubs(camrail_python ${PROJECT_SOURCE_DIR}/proto ${schemas})
