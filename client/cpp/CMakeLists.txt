set(CAMRAIL_INCLUDE_ROOT ${CMAKE_CURRENT_SOURCE_DIR})
# client/c has already added camrail/link.
foreach(folder wire client)
  add_subdirectory(camrail/${folder} ${folder})
endforeach()
