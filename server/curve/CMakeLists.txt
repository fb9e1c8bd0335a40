camrail_library(curve
  SOURCES arc_length.cpp bucket_index.cpp cubic.cpp flatten.cpp monotone_keys.cpp piece.cpp
          piecewise_cubic.cpp quadrature.cpp span_fit.cpp spline.cpp triangular_mean.cpp
  PUBLIC glm::glm
  PRIVATE Boost::boost)
