camrail_library(net
  SOURCES event_loop.cpp listener.cpp stream.cpp tls_acceptor.cpp tls_identity.cpp waker.cpp
  PUBLIC camrail::api Boost::headers Threads::Threads
  PRIVATE OpenSSL::SSL)
