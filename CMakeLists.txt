cmake_minimum_required(VERSION 3.25)
project(camrail VERSION 0.1.0 LANGUAGES CXX)

option(CAMRAIL_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CAMRAIL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# Each folder depends only on those before it.
add_subdirectory(server/curve)
add_subdirectory(server/rail)
add_subdirectory(proto)
add_subdirectory(server/wire)
add_subdirectory(client)
add_subdirectory(server/store)
add_subdirectory(server/service)
add_subdirectory(server/net)

if(CAMRAIL_BUILD_TESTS)
  enable_testing()
  include(cmake/python.cmake)
  add_subdirectory(client_examples)
  add_subdirectory(tests)
endif()
