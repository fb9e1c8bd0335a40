camrail_library(curve
  SOURCES arc_length.cpp bucket_index.cpp checkpoint.cpp cubic.cpp flatten.cpp maths.cpp key_curve.cpp nearest_index.cpp
          piece.cpp piecewise_cubic.cpp span_fit.cpp spline.cpp timed_spline.cpp triangular_mean.cpp
  PUBLIC glm::glm)
# Without this a GLM vector is made of unions, which GCC copies through memory and not in registers.
target_compile_definitions(camrail_curve PUBLIC GLM_FORCE_XYZW_ONLY)
