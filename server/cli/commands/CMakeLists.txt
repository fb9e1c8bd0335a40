camrail_library(commands COLD
  SOURCES
    backup.cpp
    bench.cpp
    bezier.cpp
    check.cpp
    create.cpp
    delete.cpp
    edit.cpp
    export.cpp
    flatten.cpp
    get.cpp
    history.cpp
    import.cpp
    info.cpp
    list.cpp
    monitor.cpp
    notes.cpp
    nudge.cpp
    outputs.cpp
    pack.cpp
    process.cpp
    put.cpp
    record.cpp
    sample.cpp
    serve.cpp
    status.cpp
    takes.cpp
    timecode.cpp
    transport.cpp
    watch.cpp
  PUBLIC camrail::cli
  PRIVATE camrail::daemon camrail::take_files Boost::headers)
# Commands give their options the same names, so they share a precompiled header and not a compilation.
set_target_properties(camrail_commands PROPERTIES UNITY_BUILD OFF)
if(CAMRAIL_UNITY)
  target_precompile_headers(camrail_commands PRIVATE <fmt/format.h> <filesystem> <fstream> <thread>
    <camrail/client/client.hpp> <camrail/wire/baked_rail.hpp>)
endif()
