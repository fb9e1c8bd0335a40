#pragma once

namespace camrail {

/// How points become a chain of cubic segments. docs/rail-file.md defines each kind.
enum class CurveKind { kCatmullRom, kHermite, kBezier, kQuadraticBezier, kNatural, kBspline, kLinear };

}  // namespace camrail
