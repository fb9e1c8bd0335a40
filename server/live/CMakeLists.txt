camrail_protobuf_library(camrail_stored_proto ${PROJECT_SOURCE_DIR} server/live/stored.proto)
target_link_libraries(camrail_stored_proto PUBLIC camrail::proto)

camrail_library(live
  SOURCES beats.cpp change_feed.cpp house_clock.cpp house_line.cpp house_lock.cpp leg_channel.cpp outputs.cpp
          playback_requests.cpp playbacks.cpp playbacks_in_cluster.cpp server_clock.cpp shared_playback.cpp
          stored_house.cpp stored_playback.cpp stored_takes.cpp take_recorder.cpp ticker.cpp
  PUBLIC camrail::documents camrail::sessions
  PRIVATE camrail_stored_proto)
