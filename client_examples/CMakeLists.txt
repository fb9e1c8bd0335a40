foreach(example render_loop stream_playheads)
  add_executable(${example} cpp/${example}.cpp)
  camrail_compile_rules(${example})
  target_link_libraries(${example} PRIVATE camrail::client fmt::fmt)
endforeach()

file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/proto ${PROJECT_SOURCE_DIR}/proto/camrail/v1/*.proto)
camrail_python_stubs(camrail_python ${PROJECT_SOURCE_DIR}/proto ${schemas})

# A build without the page is one without Node.
if(CAMRAIL_WEB)
  set(node_example ${CMAKE_CURRENT_SOURCE_DIR}/node)
  add_custom_command(
    OUTPUT ${node_example}/node_modules/.package-lock.json
    COMMAND ${CAMRAIL_NPM} ci --ignore-scripts --no-audit --no-fund
    WORKING_DIRECTORY ${node_example}
    DEPENDS ${node_example}/package-lock.json
    COMMENT "Installing the Node example's packages"
    VERBATIM)
  add_custom_target(node_example ALL DEPENDS ${node_example}/node_modules/.package-lock.json)
endif()
