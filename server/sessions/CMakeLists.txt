camrail_library(sessions
  SOURCES access.cpp codec.cpp connections.cpp frame_budget.cpp outbox.cpp reply.cpp session.cpp work.cpp
          worker_pool.cpp
  PUBLIC camrail::memory camrail::store camrail::telemetry camrail::wire
  PRIVATE Boost::headers OpenSSL::Crypto Threads::Threads)
