camrail_python_test(install container_test.py fetch_content_test.py)
if(CAMRAIL_INSTALL)
  camrail_python_test(install installed_test.py)
endif()
