camrail_python_test(http http_test.py websocket_test.py)
