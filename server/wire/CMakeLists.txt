camrail_library(wire
  SOURCES
    api_error.cpp
    baked_rail.cpp
    convert.cpp
    framing.cpp
    names.cpp
    pages.cpp
    sampling.cpp
    unknown_fields.cpp
  PUBLIC camrail::proto camrail::rail
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
