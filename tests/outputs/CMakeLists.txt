camrail_python_test(outputs outputs_test.py)
