camrail_library(cli COLD
  SOURCES
    arguments.cpp
    cluster_options.cpp
    config_file.cpp
    file_options.cpp
    frame_printer.cpp
    frames.cpp
    house_feed.cpp
    house_link.cpp
    house_text.cpp
    interrupt.cpp
    lens_options.cpp
    limit_options.cpp
    node_table.cpp
    open_rail.cpp
    options.cpp
    output.cpp
    output_table.cpp
    packing.cpp
    parser.cpp
    played.cpp
    settings.cpp
    staged_file.cpp
    tables.cpp
    tokens.cpp
    tracking_line.cpp
  PUBLIC camrail::client camrail::export camrail::import camrail::tracking camrail::timecode fmt::fmt
  PRIVATE camrail::cluster camrail::inputs Boost::headers CLI11::CLI11 tomlplusplus::tomlplusplus)
# It runs once, and optimising it would double its build time.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O0)
add_subdirectory(commands)

add_executable(camrail main.cpp)
camrail_compile_rules(camrail)
target_compile_definitions(camrail PRIVATE CAMRAIL_VERSION="${PROJECT_VERSION}")
target_link_libraries(camrail PRIVATE camrail::commands)
# Debian's spdlog exports an older fmt's escaping, which aborts on text that is not UTF-8. Load fmt first.
target_link_options(camrail PRIVATE "LINKER:--push-state,--no-as-needed,$<TARGET_LINKER_FILE:fmt::fmt>,--pop-state")
set_target_properties(camrail PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
