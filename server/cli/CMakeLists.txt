include(daemon.cmake)

camrail_library(cli
  SOURCES
    arguments.cpp
    commands/backup.cpp
    commands/bench.cpp
    commands/bezier.cpp
    commands/check.cpp
    commands/create.cpp
    commands/delete.cpp
    commands/edit.cpp
    commands/export.cpp
    commands/flatten.cpp
    commands/get.cpp
    commands/history.cpp
    commands/import.cpp
    commands/info.cpp
    commands/list.cpp
    commands/monitor.cpp
    commands/outputs.cpp
    commands/put.cpp
    commands/record.cpp
    commands/sample.cpp
    commands/serve.cpp
    commands/status.cpp
    commands/transport.cpp
    commands/watch.cpp
    config_file.cpp
    file_options.cpp
    frame_printer.cpp
    frames.cpp
    interrupt.cpp
    lens_options.cpp
    limit_options.cpp
    open_rail.cpp
    options.cpp
    output.cpp
    output_table.cpp
    parser.cpp
    settings.cpp
    staged_file.cpp
    tables.cpp
    tokens.cpp
    tracking_line.cpp
    udp_port.cpp
  PUBLIC camrail::client camrail::time
  PRIVATE camrail_daemon camrail::export camrail::import camrail::tracking Boost::headers CLI11::CLI11 fmt::fmt
    tomlplusplus::tomlplusplus)
# It runs once, and optimising it would double its build time.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(camrail main.cpp)
camrail_compile_rules(camrail)
target_compile_definitions(camrail PRIVATE CAMRAIL_VERSION="${PROJECT_VERSION}")
target_link_libraries(camrail PRIVATE camrail::cli)
# Debian's spdlog exports an older fmt's escaping, which aborts on text that is not UTF-8. Load fmt first.
target_link_options(camrail PRIVATE "LINKER:--push-state,--no-as-needed,$<TARGET_LINKER_FILE:fmt::fmt>,--pop-state")
set_target_properties(camrail PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
