camrail_test(cli SOURCES check_command_test.cpp
  file_commands_test.cpp playback_commands_test.cpp stored_commands_test.cpp
  LIBRARIES camrail::client camrail_test_support)
target_compile_definitions(cli_test PRIVATE CAMRAIL_VERSION="${PROJECT_VERSION}")
camrail_python_test(cli project_files_test.py shot_commands_test.py)
