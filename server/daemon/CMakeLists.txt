camrail_library(daemon COLD
  SOURCES daemon.cpp start_files.cpp threads.cpp
  PUBLIC camrail::api
  PRIVATE camrail::grpc camrail::http camrail::osc camrail::outputs camrail::tcp camrail::web)
