camrail_python_test(export export_test.py handing_on_test.py)
