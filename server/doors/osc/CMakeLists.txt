camrail_library(osc COLD
  SOURCES desk_memory.cpp feedback.cpp local_connection.cpp osc_door.cpp packet.cpp receivers.cpp requests.cpp
          sender_queue.cpp senders.cpp waiting_line.cpp
  PUBLIC camrail::net
  PRIVATE PkgConfig::LIBLO)
