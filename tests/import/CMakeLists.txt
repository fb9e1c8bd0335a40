camrail_python_test(import gltf_test.py recordings_test.py text_files_test.py)
