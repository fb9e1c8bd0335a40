camrail_python_test(upgrade upgrade_test.py)
