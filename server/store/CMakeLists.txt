camrail_library(store
  SOURCES folder_lock.cpp format.cpp sqlite.cpp sqlite_store.cpp
  PRIVATE Boost::headers fmt::fmt SQLite::SQLite3)
