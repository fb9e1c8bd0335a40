camrail_python_test(stage day_test.py guide_test.py)
