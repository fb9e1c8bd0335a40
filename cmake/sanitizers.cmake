# Instrumented builds, for scripts/sanitize and scripts/fuzz. See docs/testing.md.
set(CAMRAIL_SANITIZE "" CACHE STRING "Instrument with Clang: address (with UBSan), thread, or fuzz (address, for libFuzzer)")
set_property(CACHE CAMRAIL_SANITIZE PROPERTY STRINGS "" address thread fuzz)
if(NOT CAMRAIL_SANITIZE)
  return()
endif()

if(NOT CAMRAIL_SANITIZE MATCHES "^(address|thread|fuzz)$")
  message(FATAL_ERROR "CAMRAIL_SANITIZE is \"${CAMRAIL_SANITIZE}\"; it must be address, thread, fuzz or empty")
endif()
if(NOT CAMRAIL_BUILD_TESTS)
  message(FATAL_ERROR "CAMRAIL_SANITIZE is for the tests, so it needs CAMRAIL_BUILD_TESTS")
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "CAMRAIL_SANITIZE needs Clang: use a new build folder and -DCMAKE_CXX_COMPILER=clang++-16")
endif()

if(CAMRAIL_SANITIZE STREQUAL thread)
  set(sanitizers -fsanitize=thread)
else()
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()
if(CAMRAIL_SANITIZE STREQUAL fuzz)
  list(APPEND sanitizers -fsanitize=fuzzer-no-link)
elseif(CAMRAIL_SANITIZE STREQUAL address)
  # This check opens a pipe, and reports a false fault when a test has used up the daemon's descriptors.
  list(APPEND sanitizers -fno-sanitize=vptr)
endif()
add_compile_options(${sanitizers} -g1 -fno-omit-frame-pointer)
add_link_options(${sanitizers})

# Each test runs under this, which fails it at a report from any process that it started.
set(CAMRAIL_TEST_LAUNCHER ${PROJECT_SOURCE_DIR}/tests/support/sanitized.sh)
# These time the code, run little of it, or load it into a host that has no sanitizer.
set(CAMRAIL_SKIPPED_SUITES bench install packages scripts web)
if(CAMRAIL_SANITIZE STREQUAL thread)
  # These run on one thread, or add nothing of threads to the suites that are left.
  list(APPEND CAMRAIL_SKIPPED_SUITES cli curve examples export fuzz import motion playback rail runtime service shots store time tracking upgrade wire)
endif()

# Unoptimised code builds fastest. Only a fuzzer, and the core (see its CMakeLists.txt), run long enough to repay it.
add_compile_options($<IF:$<STREQUAL:${CAMRAIL_SANITIZE},fuzz>,-O1,-O0>)
