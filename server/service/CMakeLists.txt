camrail_library(service
  SOURCES
    catalog.cpp
    codec.cpp
    log.cpp
    outbox.cpp
    rail_editor.cpp
    rail_reads.cpp
    reply.cpp
    service.cpp
    session.cpp
    worker_pool.cpp
  PUBLIC camrail::store camrail::wire fmt::fmt
  PRIVATE Boost::headers spdlog::spdlog Threads::Threads)
set_source_files_properties(service.cpp PROPERTIES COMPILE_DEFINITIONS CAMRAIL_VERSION="${PROJECT_VERSION}")
