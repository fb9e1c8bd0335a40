find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
include(GoogleTest)

# camrail_test(<name> SOURCES ... LIBRARIES ...) makes the GoogleTest program <name>_test.
function(camrail_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  camrail_compile_rules(${name}_test)
  # Optimising test code would double its build time and buy nothing.
  target_compile_options(${name}_test PRIVATE -O0)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_test PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  set_target_properties(${name}_test PROPERTIES CROSSCOMPILING_EMULATOR "${CAMRAIL_TEST_LAUNCHER}")
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120 LABELS ${name})
endfunction()

# camrail_benchmark(<name> SOURCES ... LIBRARIES ...) makes the program bench/<name>_bench, for
# scripts/bench alone.
function(camrail_benchmark name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_bench EXCLUDE_FROM_ALL ${ARG_SOURCES})
  camrail_compile_rules(${name}_bench)
  set_target_properties(${name}_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  target_include_directories(${name}_bench PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_bench PRIVATE ${ARG_LIBRARIES} benchmark::benchmark)
endfunction()

# Every folder here with a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  if(NOT name IN_LIST CAMRAIL_SKIPPED_SUITES)
    add_subdirectory(${folder})
  endif()
endforeach()
