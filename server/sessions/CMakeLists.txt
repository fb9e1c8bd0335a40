camrail_library(sessions
  SOURCES access.cpp codec.cpp connections.cpp outbox.cpp reply.cpp session.cpp worker_pool.cpp
  PUBLIC camrail::store camrail::telemetry camrail::wire
  PRIVATE Boost::headers OpenSSL::Crypto Threads::Threads)
