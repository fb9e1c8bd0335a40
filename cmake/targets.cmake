# Headers are included as "camrail/<folder>/<file>.hpp", through links in this folder.
set(CAMRAIL_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${CAMRAIL_INCLUDE_DIR}/camrail)

# The language level, warnings and arithmetic rules of every hand-written target.
function(camrail_compile_rules target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Fused multiply-add would make the last bits depend on the build.
  target_compile_options(${target} PUBLIC -ffp-contract=off)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno
                         $<$<BOOL:${CAMRAIL_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# camrail_library(<name> SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes camrail::<name> of this folder.
function(camrail_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${CAMRAIL_INCLUDE_DIR}/camrail/${name} SYMBOLIC)
  add_library(camrail_${name} STATIC ${ARG_SOURCES})
  add_library(camrail::${name} ALIAS camrail_${name})
  set_target_properties(camrail_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(camrail_${name} PRIVATE -fno-semantic-interposition)
  target_include_directories(camrail_${name} PUBLIC $<BUILD_INTERFACE:${CAMRAIL_INCLUDE_DIR}>)
  # These are only headers, so whoever links an installed library does not need them.
  list(TRANSFORM ARG_PRIVATE REPLACE "^(Boost::(boost|headers)|nlohmann_json::.+)$" "$<BUILD_INTERFACE:\\1>")
  target_link_libraries(camrail_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  camrail_compile_rules(camrail_${name})
endfunction()

# camrail_protobuf_library(<target> <root> <schema>...) compiles schemas, given relative to <root>.
function(camrail_protobuf_library target root)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE inputs)
  list(TRANSFORM ARGN PREPEND ${CAMRAIL_INCLUDE_DIR}/ OUTPUT_VARIABLE stems)
  list(TRANSFORM stems REPLACE "\\.proto$" ".pb.cc" OUTPUT_VARIABLE sources)
  list(TRANSFORM stems REPLACE "\\.proto$" ".pb.h" OUTPUT_VARIABLE headers)
  add_custom_command(
    OUTPUT ${sources} ${headers}
    COMMAND protobuf::protoc -I ${root} --cpp_out ${CAMRAIL_INCLUDE_DIR} ${inputs}
    DEPENDS ${inputs})
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -O2 -fno-semantic-interposition)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CAMRAIL_INCLUDE_DIR}>)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()
