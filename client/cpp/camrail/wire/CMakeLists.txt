camrail_library(wire
  SOURCES
    api_error.cpp
    baked_rail.cpp
    binary.cpp
    check.cpp
    convert.cpp
    cue_convert.cpp
    file_set.cpp
    frame_bytes.cpp
    json.cpp
    nudge_convert.cpp
    pages.cpp
    playback_convert.cpp
    playback_frame.cpp
    processing.cpp
    rail_file.cpp
    rail_message.cpp
    sampling.cpp
    small_file.cpp
    source_convert.cpp
  PUBLIC camrail::document camrail::motion camrail::proto
  PRIVATE Boost::headers fmt::fmt)
