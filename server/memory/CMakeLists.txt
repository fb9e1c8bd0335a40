camrail_library(memory
  SOURCES account.cpp message_buffer.cpp
  PUBLIC camrail::wire
  PRIVATE fmt::fmt Threads::Threads)
