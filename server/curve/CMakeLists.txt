camrail_library(curve SOURCES cubic.cpp PUBLIC glm::glm)
