camrail_library(tracking
  SOURCES freed.cpp lens_map.cpp opentrackio.cpp
  PUBLIC camrail::wire
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
