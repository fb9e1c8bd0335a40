# Where the headers that protoc writes go. Every other include is a real path from a folder's CAMRAIL_INCLUDE_ROOT.
set(CAMRAIL_GENERATED_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${CAMRAIL_GENERATED_DIR})

# The language level, warnings and arithmetic rules of every hand-written target.
function(camrail_compile_rules target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(MSVC)
    # It fuses nothing unless asked. C5030 is for the attributes that only GCC and Clang act on.
    target_compile_options(${target} PUBLIC /fp:precise /utf-8 PRIVATE /EHsc /permissive- /wd5030)
    return()
  endif()
  # Fused multiply-add would make the last bits depend on the build.
  target_compile_options(${target} PUBLIC -ffp-contract=off)
  # GCC 12's vectoriser fuses an add beside a subtract all the same, if -march allows it.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    target_compile_options(${target} PRIVATE -mno-fma -mno-fma4 -mno-avx512f)
  endif()
  # To GCC, a source that is compiled with others is a header, whose local types it would warn of.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno
                         $<$<AND:$<BOOL:${CAMRAIL_UNITY}>,$<CXX_COMPILER_ID:GNU>>:-Wno-subobject-linkage>
                         $<$<BOOL:${CAMRAIL_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# camrail_library(<name> [COLD] SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes camrail::<name> of this folder.
# COLD marks code whose time goes to the libraries that it calls. It is optimised lightly, which builds faster.
function(camrail_library name)
  cmake_parse_arguments(ARG "COLD" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(camrail_${name} STATIC ${ARG_SOURCES})
  add_library(camrail::${name} ALIAS camrail_${name})
  set_target_properties(camrail_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # A section for each function lets libcamrail leave out what it does not call.
  target_compile_options(camrail_${name} PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition -ffunction-sections>)
  target_include_directories(camrail_${name} PUBLIC $<BUILD_INTERFACE:${CAMRAIL_INCLUDE_ROOT}>)
  # These are only headers, so whoever links an installed library does not need them.
  list(TRANSFORM ARG_PRIVATE REPLACE "^(Boost::(boost|headers)|(nlohmann_json|FastFloat|protozero)::.+|fmt::fmt-header-only)$" "$<BUILD_INTERFACE:\\1>")
  target_link_libraries(camrail_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  camrail_compile_rules(camrail_${name})
  if(ARG_COLD AND NOT CAMRAIL_SANITIZE)
    target_compile_options(camrail_${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
  endif()
endfunction()

# camrail_protobuf_library(<target> <root> <schema>...) compiles schemas, given relative to <root>.
function(camrail_protobuf_library target root)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE inputs)
  list(TRANSFORM ARGN PREPEND ${CAMRAIL_GENERATED_DIR}/ OUTPUT_VARIABLE stems)
  list(TRANSFORM stems REPLACE "\\.proto$" ".pb.cc" OUTPUT_VARIABLE sources)
  list(TRANSFORM stems REPLACE "\\.proto$" ".pb.h" OUTPUT_VARIABLE headers)
  add_custom_command(
    OUTPUT ${sources} ${headers}
    COMMAND protobuf::protoc -I ${root} -I ${PROJECT_SOURCE_DIR}/proto --cpp_out ${CAMRAIL_GENERATED_DIR} ${inputs}
    DEPENDS ${inputs})
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_UNIQUE_ID CAMRAIL_FILE
    UNITY_BUILD_CODE_BEFORE_INCLUDE "#include \"${PROJECT_SOURCE_DIR}/cmake/protoc_names.h\"")
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CAMRAIL_GENERATED_DIR}>)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()
