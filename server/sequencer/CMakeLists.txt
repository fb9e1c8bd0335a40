camrail_library(sequencer
  SOURCES document_steps.cpp live_steps.cpp note_steps.cpp restore.cpp sequencer.cpp standby.cpp
          stored_editing.cpp take_book.cpp
  PUBLIC camrail::live
  PRIVATE camrail_stored_proto)
