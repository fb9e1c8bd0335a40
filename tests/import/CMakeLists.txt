camrail_python_test(import
  fbx_test.py gltf_test.py pose_files_test.py recordings_test.py text_files_test.py usda_test.py)
