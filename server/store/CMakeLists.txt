camrail_library(store
  SOURCES folder_lock.cpp format.cpp sqlite.cpp store.cpp
  PRIVATE Boost::headers fmt::fmt SQLite::SQLite3)
