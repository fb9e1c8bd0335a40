camrail_library(api
  SOURCES backups.cpp calls.cpp daemon_handlers.cpp edit_handlers.cpp file_handlers.cpp
          note_handlers.cpp playback_handlers.cpp preview_handlers.cpp read_handlers.cpp service.cpp
          stage_handlers.cpp
  PUBLIC camrail::sequencer
  PRIVATE camrail::export camrail::import camrail::take_files Boost::headers)
target_compile_definitions(camrail_api PRIVATE CAMRAIL_VERSION="${PROJECT_VERSION}")
