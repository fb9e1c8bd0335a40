#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "camrail/v1/rail_calls.pb.h"
#include "camrail/wire/baked_rail.hpp"

namespace camrail {

/// Where a paged read of one rail goes on. It names the revision, so that no read mixes two.
struct PageToken {
  std::uint64_t revision = 0;
  std::size_t offset = 0;

  /// The first page of `revision` when `text` is empty. Throws `InvalidInput`.
  static PageToken parse(const std::string& text, std::uint64_t revision);

  std::string text() const;
};

// The paged calls on a rail that is already found. Every page fits gRPC's stock limit of 4 MiB.
// They throw `InvalidInput`.

v1::GetRailResponse read_page(const BakedRail& baked, const v1::GetRailRequest& request);
v1::FlattenRailResponse read_page(const BakedRail& baked, const v1::FlattenRailRequest& request);
v1::ExportBezierResponse read_page(const BakedRail& baked, const v1::ExportBezierRequest& request);

}  // namespace camrail
