camrail_library(export
  SOURCES chan_writer.cpp csv_writer.cpp euler_track.cpp export.cpp gltf_writer.cpp
  PUBLIC camrail::wire
  PRIVATE TinyGLTF::TinyGLTF fmt::fmt)
