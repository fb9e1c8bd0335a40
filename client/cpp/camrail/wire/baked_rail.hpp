#pragma once

#include <cstddef>
#include <cstdint>

#include "camrail/document/limits.hpp"
#include "camrail/rail/rail.hpp"
#include "camrail/v1/rail.pb.h"

namespace camrail {

/// One revision of a named rail: what was put, and what it baked to.
struct BakedRail {
  /// What was put, in two parts so that a page of points is cheap to cut.
  v1::Rail settings;
  google::protobuf::RepeatedPtrField<v1::Point> points;
  Rail rail;
  /// A rail that is not stored has revision 0.
  v1::RailInfo info;
  std::size_t memory_bytes = 0;

  const std::string& name() const noexcept { return info.name(); }
  std::uint64_t revision() const noexcept { return info.revision(); }

  /// A copy of the whole rail as it was put.
  v1::Rail source() const;
};

/// Validates and bakes. Throws `InvalidInput`, or `ApiError` past a limit.
BakedRail bake(v1::Rail source, const Limits& limits = {});

}  // namespace camrail
