camrail_library(tracking
  SOURCES
    freed.cpp
    lens_map.cpp
    opentrackio_decode.cpp
    opentrackio_encode.cpp
    opentrackio_frame.cpp
  PUBLIC camrail::wire
  PRIVATE camrail::import fmt::fmt nlohmann_json::nlohmann_json)
