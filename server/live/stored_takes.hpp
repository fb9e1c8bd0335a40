#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "camrail/playback/leg.hpp"
#include "camrail/v1/takes.pb.h"
#include "server/documents/revision_loader.hpp"
#include "server/live/beats.hpp"

// Takes as the store keeps them, in the assets of stored.proto. They take no memory between requests. Any
// thread.

namespace camrail {

struct TakeId {
  std::string playback;
  std::uint64_t number = 0;

  std::string head_asset() const;
  std::string part_asset(std::size_t part) const;
};

struct TakeHead {
  v1::Take take;
  std::int64_t after_ns = 0;
  std::int64_t until_ns = 0;
  std::vector<std::int64_t> part_starts_ns{};
};

std::string encode_take_head(const TakeHead& head);
/// Empty if there is none.
std::optional<TakeHead> read_take_head(const Store& store, const TakeId& id);
/// Throws `ApiError`.
[[noreturn]] void refuse_missing_take(const TakeId& id);

/// Two of these, one after the other, are one that holds both.
std::string encode_take_part(std::span<const v1::Leg> legs, std::span<const HouseLine> house);

/// The frame of a take at that beat, with the house's label if there was house time. Returns what the label
/// counts at.
FrameRate write_take_frame(std::span<const Leg> legs, std::span<const HouseLine> house, const Grid& grid,
                           const Beat& beat, std::optional<Space> space, v1::Frame& out);

/// It may bake. Throws `ApiError` or `InvalidInput`.
v1::ReadTakeResponse read_take(const Store& store, RevisionLoader& revisions,
                               const v1::ReadTakeRequest& request);

}  // namespace camrail
