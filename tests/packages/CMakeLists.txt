# Each installs a package outside the checkout, and runs programs against it. tests/platforms has the rest.
camrail_python_test(packages c_test.py csharp_test.py guides_test.py in_step_test.py python_test.py)
add_test(NAME packages.generated_files_are_current COMMAND ${PROJECT_SOURCE_DIR}/scripts/generate --check)
set_tests_properties(packages.generated_files_are_current PROPERTIES LABELS packages)
