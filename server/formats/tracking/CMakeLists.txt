camrail_library(tracking
  SOURCES
    freed.cpp
    lens_map.cpp
    line_meter.cpp
    opentrackio_decode.cpp
    opentrackio_encode.cpp
    opentrackio_frame.cpp
    opentrackio_segments.cpp
    take.cpp
    take_times.cpp
    tracked_frame.cpp
    tracking_reader.cpp
  PUBLIC camrail::import camrail::wire
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
