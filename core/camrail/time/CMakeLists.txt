camrail_library(time SOURCES clock_estimator.cpp frame_rate.cpp ticks.cpp timecode.cpp PRIVATE fmt::fmt-header-only)
