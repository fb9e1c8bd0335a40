camrail_python_test(cluster checker_test.py etcd_test.py faults_test.py links_test.py script_test.py show_test.py)
camrail_test(standing SOURCES standing_test.cpp LIBRARIES camrail::cluster)
