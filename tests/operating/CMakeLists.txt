camrail_python_test(operating access_test.py crowd_test.py durability_test.py limits_test.py reload_test.py review_test.py
                    settings_test.py timeouts_test.py watching_test.py)
