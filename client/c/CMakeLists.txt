# libcamrail: the core behind <camrail/camrail.h>, as camrail::c (shared) and camrail::c_static, or as WebAssembly.
set(parts c_api follow document playback rail curve time)
set(header ${PROJECT_SOURCE_DIR}/core/camrail/camrail.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "\nCAMRAIL_API[^(]+" functions "${declarations}")
list(TRANSFORM functions REPLACE "^.*(camrail_[a-z_]+)$" "\\1")

if(EMSCRIPTEN)
  list(REMOVE_ITEM functions camrail_follower_connect camrail_now_ns)
  list(JOIN functions ",_" exports)
  add_executable(camrail_wasm $<TARGET_OBJECTS:camrail_c_api>)
  target_link_libraries(camrail_wasm PRIVATE camrail::follow)
  # Standalone, so that the npm package needs none of Emscripten's JavaScript.
  target_link_options(camrail_wasm PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1MB
                      -sINITIAL_MEMORY=4MB -sWASM_BIGINT -sEXPORTED_FUNCTIONS=_malloc,_${exports})
  set_target_properties(camrail_wasm PROPERTIES OUTPUT_NAME camrail SUFFIX .wasm LINKER_LANGUAGE CXX
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  return()
endif()

set(CAMRAIL_INCLUDE_ROOT ${PROJECT_SOURCE_DIR}/client/cpp)
add_subdirectory(../cpp/camrail/link link)
camrail_library(c_connect SOURCES connect.cpp PUBLIC camrail::c_api camrail::link)
list(APPEND parts c_connect link)
list(TRANSFORM parts PREPEND camrail_)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

add_library(camrail_c SHARED ${objects})
if(WIN32)
  list(JOIN functions "\n" exports)
  file(CONFIGURE OUTPUT camrail.def CONTENT "LIBRARY camrail.dll\nEXPORTS\n${exports}\n")
  target_sources(camrail_c PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/camrail.def)
  target_link_options(camrail_c PRIVATE $<$<BOOL:${MINGW}>:-static -s LINKER:--gc-sections>)
  set_target_properties(camrail_c PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  add_library(camrail_c_static STATIC ${objects})
  target_compile_definitions(camrail_c_static INTERFACE CAMRAIL_STATIC)
  set(CAMRAIL_C_NEEDS $<$<BOOL:${MINGW}>:stdc++> $<$<BOOL:${MINGW}>:pthread> ws2_32)
  set(static_name camrail_static)
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # With its own copy of the C++ library it loads into any host, whichever of those the host brings.
  target_link_options(camrail_c PRIVATE LINKER:--version-script=${exports},--gc-sections
                      $<$<NOT:$<BOOL:${CAMRAIL_SANITIZE}>>:-static-libstdc++ -static-libgcc -s>)
  set_target_properties(camrail_c PROPERTIES SOVERSION 1 LINK_DEPENDS ${exports})
  # One object, whose other names are local, so that they cannot clash with a game's own fmt, GLM or Boost.
  add_custom_command(OUTPUT camrail.o
    # By GNU ld, as LLD 16 cannot dissolve section groups.
    COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -fuse-ld=bfd -Wl,--force-group-allocation -o whole.o ${objects}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=camrail_* whole.o camrail.o
    DEPENDS ${parts} COMMAND_EXPAND_LISTS VERBATIM)
  foreach(part IN LISTS parts)
    # objcopy cannot make a unique symbol local.
    target_compile_options(${part} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  endforeach()
  add_library(camrail_c_static STATIC camrail.o)
  set(CAMRAIL_C_NEEDS stdc++ m pthread)
  set(static_name camrail)
endif()

target_link_libraries(camrail_c PRIVATE Threads::Threads $<$<BOOL:${WIN32}>:ws2_32>)
target_link_libraries(camrail_c_static INTERFACE ${CAMRAIL_C_NEEDS})
foreach(kind c c_static)
  add_library(camrail::${kind} ALIAS camrail_${kind})
  add_dependencies(camrail_${kind} ${parts})
  target_include_directories(camrail_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core>)
  set_target_properties(camrail_${kind} PROPERTIES LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
set_target_properties(camrail_c PROPERTIES OUTPUT_NAME camrail)
set_target_properties(camrail_c_static PROPERTIES OUTPUT_NAME ${static_name})
