camrail_library(http
  SOURCES
    http_door.cpp
    json_codec.cpp
    responses.cpp
    route_codec.cpp
    routes.cpp
    site_policy.cpp
    target.cpp
    websocket_connection.cpp
  PUBLIC camrail::net
  PRIVATE camrail::web PkgConfig::URIPARSER)
