# client/c links these into libcamrail.
camrail_library(c_api SOURCES calls.cpp follower.cpp guard.cpp move.cpp PUBLIC camrail::follow)
target_compile_definitions(camrail_c_api PUBLIC CAMRAIL_STATIC PRIVATE CAMRAIL_VERSION="${PROJECT_VERSION}")
