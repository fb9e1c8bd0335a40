# The maths. It knows no protobuf, socket, thread, file or log.
set(CAMRAIL_INCLUDE_ROOT ${CMAKE_CURRENT_SOURCE_DIR})
if(CAMRAIL_SANITIZE)
  add_compile_options(-O1)
endif()
foreach(folder time curve rail playback)
  add_subdirectory(camrail/${folder} ${folder})
endforeach()
