camrail_library(time SOURCES frame_rate.cpp)
