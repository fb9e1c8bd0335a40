set(CAMRAIL_INCLUDE_ROOT ${CMAKE_CURRENT_SOURCE_DIR})
foreach(folder wire client)
  add_subdirectory(camrail/${folder} ${folder})
endforeach()
