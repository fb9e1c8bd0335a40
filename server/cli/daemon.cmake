add_library(camrail_daemon STATIC daemon.cpp start_files.cpp)
camrail_compile_rules(camrail_daemon)
target_link_libraries(camrail_daemon PRIVATE camrail::http camrail::osc camrail::stage camrail::web)
