camrail_library(import
  SOURCES
    angle_rows.cpp
    columns.cpp
    csv.cpp
    follow.cpp
    gltf.cpp
    gltf_model.cpp
    gltf_track.cpp
    import.cpp
    obj.cpp
    rotation.cpp
    table.cpp
    text.cpp
  PUBLIC camrail::wire
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF ${CSV_LIBRARY})
