camrail_library(telemetry COLD
  SOURCES log.cpp metrics.cpp
  PUBLIC fmt::fmt
  PRIVATE camrail::wire prometheus-cpp::core spdlog::spdlog Threads::Threads)
