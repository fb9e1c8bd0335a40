camrail_python_test(scripts tidy_test.py)
