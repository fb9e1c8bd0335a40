# Halves the time of an instrumented build: all targets share a few precompiled sets of headers.

# ccache cannot cache what uses them.
set(CMAKE_CXX_COMPILER_LAUNCHER "")

# The flags that a precompiled header and its users must agree on.
function(camrail_share_flags target level)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${target} PRIVATE cxx_std_20)
  # As a group, or CMake would drop each flag that the target already has, and an earlier -O would win.
  target_compile_options(${target} PRIVATE
    "SHELL:${level} -fPIC -pthread -ffp-contract=off -fno-math-errno -fno-semantic-interposition")
endfunction()

# camrail_header_set(<name> <optimisation> <header>...) makes the target camrail_<name>_headers.
function(camrail_header_set name level)
  set(target camrail_${name}_headers)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
  list(TRANSFORM ARGN REPLACE ".+" "<\\0>")
  target_precompile_headers(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE fmt::fmt)
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:camrail_curve,INTERFACE_COMPILE_DEFINITIONS>)
  if(ARGN MATCHES "camrail/v1/")
    target_link_libraries(${target} PRIVATE camrail::proto)
  endif()
  camrail_share_flags(${target} ${level})
  set_target_properties(${target} PROPERTIES CAMRAIL_LEVEL ${level})
endfunction()

function(camrail_choose_header_set target result)
  get_target_property(folder ${target} SOURCE_DIR)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
  if(folder MATCHES "^server/(time|curve|rail|playback)$")
    set(name geometry)
  elseif(target MATCHES "_proto$" OR folder MATCHES "^server/(store|web)$")
    set(name protobuf)
  elseif(folder MATCHES "^server/(net|http|osc)$")
    set(name asio)
  elseif(folder MATCHES "^tests/(time|curve|rail|playback)$")
    set(name geometry_test)
  elseif(target MATCHES "_test$")
    set(name test)
  else()
    set(name schema)
  endif()
  set(${result} camrail_${name}_headers PARENT_SCOPE)
endfunction()

# Gives each compiled target of a folder, and of those below it, its set.
function(camrail_use_header_sets folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(EXECUTABLE|STATIC_LIBRARY|OBJECT_LIBRARY)$" AND NOT target MATCHES "_headers$")
      camrail_choose_header_set(${target} headers)
      get_target_property(level ${headers} CAMRAIL_LEVEL)
      camrail_share_flags(${target} ${level})
      target_precompile_headers(${target} REUSE_FROM ${headers})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    camrail_use_header_sets(${below})
  endforeach()
endfunction()

function(camrail_precompile)
  set(common algorithm array atomic charconv chrono cmath deque filesystem fstream functional map memory mutex
             optional random set span string thread utility variant vector fmt/format.h glm/gtc/quaternion.hpp)
  # Unoptimised code builds fastest. Only the geometry, and a fuzzer, run long enough to repay optimising.
  set(level -O0)
  if(CAMRAIL_SANITIZE STREQUAL fuzz)
    set(level -O1)
  endif()
  camrail_header_set(geometry -O1 ${common})
  camrail_header_set(geometry_test -O0 ${common} gmock/gmock.h)
  camrail_header_set(protobuf -O0 ${common} google/protobuf/message.h google/protobuf/extension_set.h)
  camrail_header_set(schema ${level} ${common} camrail/v1/camrail.pb.h)
  camrail_header_set(asio ${level} ${common} camrail/v1/camrail.pb.h boost/asio/io_context.hpp
                     boost/asio/ip/tcp.hpp boost/asio/ip/udp.hpp boost/asio/steady_timer.hpp)
  camrail_header_set(test -O0 ${common} camrail/v1/camrail.pb.h gmock/gmock.h)
  foreach(name geometry_test test)
    # As the GTest targets define it, which are not visible here.
    target_compile_definitions(camrail_${name}_headers PRIVATE GTEST_HAS_PTHREAD=1)
  endforeach()
  camrail_use_header_sets(${PROJECT_SOURCE_DIR})
endfunction()

# Once every target exists.
cmake_language(DEFER CALL camrail_precompile)
