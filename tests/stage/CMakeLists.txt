camrail_python_test(stage outputs_test.py)
