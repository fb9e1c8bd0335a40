camrail_library(service
  SOURCES
    access.cpp
    backups.cpp
    catalog.cpp
    change_feed.cpp
    codec.cpp
    edit_requests.cpp
    editor.cpp
    frame_feeds.cpp
    library.cpp
    log.cpp
    metrics.cpp
    outbox.cpp
    outputs.cpp
    playback_requests.cpp
    playback_saver.cpp
    playbacks.cpp
    playhead_lane.cpp
    preview_requests.cpp
    reads.cpp
    reply.cpp
    roster.cpp
    service.cpp
    session.cpp
    shared_playback.cpp
    worker_pool.cpp
  PUBLIC camrail::store camrail::wire fmt::fmt
  PRIVATE Boost::headers OpenSSL::Crypto prometheus-cpp::core spdlog::spdlog Threads::Threads)
set_source_files_properties(service.cpp PROPERTIES COMPILE_DEFINITIONS CAMRAIL_VERSION="${PROJECT_VERSION}")
