# Every build compiles the targets and tries their seeds. scripts/fuzz links them with libFuzzer.
add_library(camrail_fuzz_targets STATIC checks.cpp datagram_targets.cpp file_targets.cpp mutate.cpp
            runtime_targets.cpp session_targets.cpp timecode_targets.cpp)
target_compile_definitions(camrail_fuzz_targets PRIVATE CAMRAIL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(camrail_fuzz_targets
  PUBLIC camrail::outputs
  PRIVATE camrail::c_api camrail::export camrail::timecode camrail::tracking nlohmann_json::nlohmann_json PkgConfig::LTC)

add_library(camrail_fuzz_main OBJECT main.cpp)
target_link_libraries(camrail_fuzz_main PUBLIC camrail_fuzz_targets)

foreach(target camrail_fuzz_targets camrail_fuzz_main)
  camrail_compile_rules(${target})
  target_compile_options(${target} PRIVATE -O0)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
endforeach()

if(CAMRAIL_SANITIZE STREQUAL fuzz)
  # Their own libraries would have the whole daemon built.
  target_sources(camrail_fuzz_targets PRIVATE ../support/temp_folder.cpp ../../server/doors/osc/packet.cpp
                                              ../../server/doors/osc/requests.cpp)
  target_link_libraries(camrail_fuzz_targets PRIVATE PkgConfig::LIBLO)
  add_executable(camrail_fuzz $<TARGET_OBJECTS:camrail_fuzz_main>)
  target_link_libraries(camrail_fuzz PRIVATE camrail_fuzz_targets)
  target_link_options(camrail_fuzz PRIVATE -fsanitize=fuzzer
    "LINKER:--push-state,--no-as-needed,$<TARGET_LINKER_FILE:fmt::fmt>,--pop-state")
  set_target_properties(camrail_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
else()
  target_link_libraries(camrail_fuzz_targets PRIVATE camrail::osc camrail_test_support)
  camrail_test(fuzz SOURCES seeds_test.cpp LIBRARIES camrail_fuzz_targets)
endif()
