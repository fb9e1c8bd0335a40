camrail_library(rail SOURCES rail.cpp PUBLIC camrail::curve PRIVATE fmt::fmt)
