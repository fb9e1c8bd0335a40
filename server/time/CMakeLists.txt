camrail_library(time SOURCES clock.cpp frame_rate.cpp ticks.cpp timecode.cpp PRIVATE fmt::fmt)
