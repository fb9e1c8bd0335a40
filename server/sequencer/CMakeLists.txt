camrail_library(sequencer
  SOURCES document_steps.cpp live_steps.cpp restore.cpp sequencer.cpp
  PUBLIC camrail::live)
