camrail_library(wire
  SOURCES
    api_error.cpp
    baked_rail.cpp
    binary.cpp
    convert.cpp
    framing.cpp
    json_builder.cpp
    json_scalar.cpp
    json_text.cpp
    json_words.cpp
    json_writer.cpp
    names.cpp
    pages.cpp
    rail_file.cpp
    sampling.cpp
    unknown_fields.cpp
  PUBLIC camrail::proto camrail::rail
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
