camrail_library(daemon COLD
  SOURCES daemon.cpp membership.cpp start_files.cpp threads.cpp watched_folder.cpp
  PUBLIC camrail::api camrail::cluster
  PRIVATE camrail::grpc camrail::http camrail::osc camrail::outputs camrail::tcp camrail::web)
