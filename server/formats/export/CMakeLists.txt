camrail_library(export
  SOURCES
    chan_writer.cpp
    csv_writer.cpp
    euler_track.cpp
    export.cpp
    fbx_bytes.cpp
    fbx_writer.cpp
    gltf_writer.cpp
    keyed_camera.cpp
    usda_writer.cpp
  PUBLIC camrail::wire
  PRIVATE TinyGLTF::TinyGLTF fmt::fmt)
