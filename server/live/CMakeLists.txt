camrail_protobuf_library(camrail_stored_proto ${PROJECT_SOURCE_DIR} server/live/stored.proto)
target_link_libraries(camrail_stored_proto PUBLIC camrail::proto)

camrail_library(live
  SOURCES change_feed.cpp leg_channel.cpp outputs.cpp playback_requests.cpp playbacks.cpp server_clock.cpp
          shared_playback.cpp stored_playback.cpp ticker.cpp
  PUBLIC camrail::documents camrail::sessions
  PRIVATE camrail_stored_proto)
