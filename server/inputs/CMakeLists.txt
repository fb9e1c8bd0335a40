camrail_library(inputs COLD SOURCES udp_receiver.cpp PRIVATE Boost::headers fmt::fmt Threads::Threads)
add_subdirectory(timecode)
