camrail_python_test(shots cutscene_test.py guides_test.py keys_test.py process_test.py takes_test.py)
