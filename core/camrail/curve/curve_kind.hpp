#pragma once

namespace camrail {

/// How points become a chain of cubic segments. docs/rail-file.md defines each kind.
enum class CurveKind {
  kCatmullRom,
  kHermite,
  kBezier,
  kQuadraticBezier,
  kNatural,
  kBspline,
  kLinear,
  kTimed
};

/// How aim and lens pass between their keys. docs/shots.md defines each style.
enum class KeyStyle { kEased, kSteady, kTravel };

}  // namespace camrail
