#pragma once

// The C library's transcendental functions round differently on each platform, and even by CPU. These use
// only arithmetic that IEEE 754 fixes, so they give the same bits everywhere. Each is within 2 ulp.

namespace camrail::maths {

struct SineCosine {
  double sine;
  double cosine;
};

/// Past a million radians, the error grows to that of rounding the angle.
SineCosine sin_cos(double x) noexcept;

double atan(double x) noexcept;

/// Signed zeros count, as in C.
double atan2(double y, double x) noexcept;

double cbrt(double x) noexcept;

double log(double x) noexcept;

/// `x` is not negative. Within 2 ulp while `y` is at most 16 in size.
double pow(double x, double y) noexcept;

/// For a `share` from 0 to 1: exact at both ends, and never past `to`.
inline double lerp(double from, double to, double share) noexcept {
  if ((from <= 0 && to >= 0) || (from >= 0 && to <= 0)) return share * to + (1 - share) * from;
  const double mixed = from + share * (to - from);
  return share == 1 || (to > from ? mixed > to : mixed < to) ? to : mixed;
}

}  // namespace camrail::maths
