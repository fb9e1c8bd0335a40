camrail_library(documents
  SOURCES catalog.cpp document.cpp edits.cpp entry_ids.cpp field_paths.cpp history.cpp holds.cpp revision_loader.cpp
  PUBLIC camrail::memory camrail::store camrail::telemetry camrail::wire)
