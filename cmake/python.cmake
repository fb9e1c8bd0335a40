# Debian's packages are for /usr/bin/python3, whichever python3 comes first on the PATH.
find_program(CAMRAIL_PYTHON python3 HINTS /usr/bin REQUIRED)
find_program(GRPC_PYTHON_PLUGIN grpc_python_plugin REQUIRED)
set(CAMRAIL_PYTHON_DIR ${PROJECT_BINARY_DIR}/python)
file(MAKE_DIRECTORY ${CAMRAIL_PYTHON_DIR})

# camrail_python_stubs(<target> <root> <schema>...) compiles schemas, given relative to <root>, into
# modules under python/ in the build.
function(camrail_python_stubs target root)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE inputs)
  list(TRANSFORM ARGN PREPEND ${CAMRAIL_PYTHON_DIR}/ OUTPUT_VARIABLE stems)
  set(outputs)
  foreach(ending _pb2.py _pb2.pyi _pb2_grpc.py)
    list(TRANSFORM stems REPLACE "\\.proto$" ${ending} OUTPUT_VARIABLE modules)
    list(APPEND outputs ${modules})
  endforeach()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc -I ${root} --plugin=protoc-gen-grpc=${GRPC_PYTHON_PLUGIN}
            --python_out ${CAMRAIL_PYTHON_DIR} --pyi_out ${CAMRAIL_PYTHON_DIR} --grpc_out ${CAMRAIL_PYTHON_DIR}
            ${inputs}
    DEPENDS ${inputs}
    COMMENT "Generating Python modules for ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()

# camrail_python_test(<suite> [CONFIGURATION <name>] <file>...) runs each unittest file as the test
# <suite>.<file's stem>; with a configuration, only under `ctest -C <name>`.
function(camrail_python_test suite)
  cmake_parse_arguments(ARG "" CONFIGURATION "" ${ARGN})
  foreach(file IN LISTS ARG_UNPARSED_ARGUMENTS)
    cmake_path(GET file STEM stem)
    add_test(NAME ${suite}.${stem} CONFIGURATIONS ${ARG_CONFIGURATION}
             COMMAND ${CAMRAIL_TEST_LAUNCHER} ${CAMRAIL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file} --verbose)
    set_tests_properties(${suite}.${stem} PROPERTIES LABELS ${suite} TIMEOUT 300 ENVIRONMENT
      "PYTHONPATH=${PROJECT_SOURCE_DIR}:${CAMRAIL_PYTHON_DIR};CAMRAIL_BUILD_DIR=${PROJECT_BINARY_DIR}")
  endforeach()
endfunction()
