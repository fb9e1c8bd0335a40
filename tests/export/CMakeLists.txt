camrail_python_test(export export_test.py)
