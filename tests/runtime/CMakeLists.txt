camrail_test(runtime SOURCES move_test.cpp simulated_follower_test.cpp
             LIBRARIES camrail::c_connect camrail::api camrail::outputs camrail_test_heap camrail_test_support)
# Its frames and options name only the fields that matter.
target_compile_options(runtime_test PRIVATE -Wno-missing-field-initializers)
