camrail_library(wire
  SOURCES
    api_error.cpp
    baked_rail.cpp
    binary.cpp
    check.cpp
    convert.cpp
    cue_convert.cpp
    frame_bytes.cpp
    framing.cpp
    host_port.cpp
    json_builder.cpp
    json_scalar.cpp
    json_text.cpp
    json_words.cpp
    json_writer.cpp
    names.cpp
    pages.cpp
    playback_convert.cpp
    playback_frame.cpp
    point_edits.cpp
    rail_file.cpp
    sampling.cpp
    source_convert.cpp
    small_file.cpp
    unknown_fields.cpp
  PUBLIC camrail::playback camrail::proto
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
