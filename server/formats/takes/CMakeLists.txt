camrail_library(take_files COLD SOURCES take_export.cpp PUBLIC camrail::export PRIVATE camrail::import fmt::fmt)
