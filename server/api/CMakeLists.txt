camrail_library(api
  SOURCES
    backups.cpp
    edit_requests.cpp
    playhead_fast_path.cpp
    preview_requests.cpp
    reads.cpp
    service.cpp
    ../documents/catalog.cpp
    ../documents/revision_loader.cpp
    ../live/change_feed.cpp
    ../live/frame_feeds.cpp
    ../live/outputs.cpp
    ../live/playback_requests.cpp
    ../live/playback_saver.cpp
    ../live/playbacks.cpp
    ../live/shared_playback.cpp
    ../sequencer/sequencer.cpp
    ../sessions/access.cpp
    ../sessions/codec.cpp
    ../sessions/connections.cpp
    ../sessions/outbox.cpp
    ../sessions/reply.cpp
    ../sessions/session.cpp
    ../sessions/worker_pool.cpp
    ../telemetry/log.cpp
    ../telemetry/metrics.cpp
  PUBLIC camrail::store camrail::wire fmt::fmt
  PRIVATE Boost::headers OpenSSL::Crypto prometheus-cpp::core spdlog::spdlog Threads::Threads)
target_compile_definitions(camrail_api PRIVATE CAMRAIL_VERSION="${PROJECT_VERSION}")
