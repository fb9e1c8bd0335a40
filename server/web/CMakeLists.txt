option(CAMRAIL_WEB "Build the preview page into the daemon, which needs Node" ON)

set(page_dir "")
set(page_files "")
if(CAMRAIL_WEB)
  find_program(CAMRAIL_NODE node)
  find_program(CAMRAIL_NPM npm)
  if(NOT CAMRAIL_NODE OR NOT CAMRAIL_NPM)
    message(FATAL_ERROR "The preview page needs node and npm; -DCAMRAIL_WEB=OFF builds without it")
  endif()

  # Beside the sources, where editors and linters look for them.
  set(installed ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)
  add_custom_command(
    OUTPUT ${installed}
    COMMAND ${CAMRAIL_NPM} ci --include=dev --prefer-offline --loglevel=error
    DEPENDS package.json package-lock.json
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Installing the page's npm packages"
    VERBATIM)

  set(page_dir ${CMAKE_CURRENT_BINARY_DIR}/dist)
  set(page_files ${page_dir}/index.html ${page_dir}/app.js ${page_dir}/app.css ${page_dir}/draco_wasm_wrapper.js
                 ${page_dir}/draco_decoder.wasm)
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS src/*)
  add_custom_command(
    OUTPUT ${page_files}
    COMMAND ${CAMRAIL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js ${page_dir}
    DEPENDS ${installed} ${page_sources} bundle.js tsconfig.json
    COMMENT "Bundling the page"
    VERBATIM)
endif()

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${page_dir} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${page_files} embed.cmake
  COMMENT "Embedding the page"
  VERBATIM)

camrail_library(web SOURCES ${embedded})
target_compile_options(camrail_web PRIVATE -Wno-overlength-strings)
