camrail_library(tcp SOURCES tcp_connection.cpp PUBLIC camrail::net)
