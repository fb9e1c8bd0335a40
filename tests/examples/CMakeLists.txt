# Each is compiled from its own folder, as a Python package named "grpc" would hide the real one.
find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
camrail_python_stubs(health_python ${GRPC_PROTO_DIR}/grpc/health/v1 health.proto)
camrail_python_stubs(reflection_python ${GRPC_PROTO_DIR}/grpc/reflection/v1alpha reflection.proto)

camrail_python_test(examples
  examples_test.py leg_formula_test.py playback_test.py render_loop_test.py sample_rails_test.py stock_grpc_test.py)
camrail_python_test(examples secured_test.py)
if(CAMRAIL_WEB)
  camrail_python_test(examples node_test.py)
endif()
