camrail_library(osc COLD
  SOURCES feedback.cpp local_connection.cpp osc_door.cpp packet.cpp receivers.cpp requests.cpp sender_queue.cpp
          senders.cpp
  PUBLIC camrail::net
  PRIVATE PkgConfig::LIBLO)
