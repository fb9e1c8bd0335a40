camrail_python_test(install container_test.py)
# These build other projects, so only `scripts/test -C nested` runs them.
camrail_python_test(nested CONFIGURATION nested fetch_content_test.py)
if(CAMRAIL_INSTALL)
  camrail_python_test(nested CONFIGURATION nested installed_test.py)
endif()

# Never built: it gives clang-tidy the outside project's sources.
add_library(consumer_sources OBJECT EXCLUDE_FROM_ALL consumer/use_client.cpp consumer/use_playback.cpp consumer/use_rail.cpp)
camrail_compile_rules(consumer_sources)
target_link_libraries(consumer_sources PRIVATE camrail::client)
