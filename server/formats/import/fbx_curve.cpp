#include "server/formats/import/fbx_curve.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "server/formats/fbx_facts.hpp"

namespace camrail::importing {
namespace {

/// What a run of keys has in common.
struct KeyAttribute {
  std::uint32_t flags = 0;
  /// The slope leaving it, that arriving at the next, and their weights; or tension, continuity and bias.
  std::array<float, 3> data{};

  bool has(std::uint32_t flag) const { return (flags & flag) != 0; }

  /// Two of 16 bits lie in the bits of one float.
  double weight(std::size_t side) const {
    if (has(fbx::kTcb) || !has(fbx::kWeighted << side)) return 1.0 / 3;
    return std::min((std::bit_cast<std::uint32_t>(data[2]) >> (16 * side) & 0xffffU) / fbx::kFullWeight, 1.0);
  }
};

std::uint32_t bits_of(double number) {
  return std::abs(number) < 0x1p32 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(number)) : 0;
}

/// One for each key.
std::vector<KeyAttribute> attributes_of(const FbxRecord& curve, std::size_t keys, const Reading& reading) {
  const std::vector<double> flags = curve.child("KeyAttrFlags").numbers(reading);
  const std::vector<double> data = curve.child("KeyAttrDataFloat").numbers(reading);
  const std::vector<double> runs = curve.child("KeyAttrRefCount").numbers(reading);
  if (flags.empty()) return {keys, KeyAttribute{fbx::kLinear}};
  if (runs.size() != flags.size() || data.size() != 4 * flags.size())
    curve.refuse_here("has key attributes that do not match one another");
  // Text gives each float's bits as an integer, but before version 7.2 its value.
  const bool as_bits =
      curve.is_text() && std::ranges::all_of(data, [](double n) { return n == std::trunc(n); });
  std::vector<KeyAttribute> all;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    KeyAttribute attribute{bits_of(flags[i])};
    for (std::size_t k = 0; k < attribute.data.size(); ++k) {
      const double number = data[4 * i + k];
      attribute.data[k] = as_bits ? std::bit_cast<float>(bits_of(number))
                                  : static_cast<float>(std::clamp(number, -1e38, 1e38));
    }
    all.insert(all.end(), std::min<std::size_t>(bits_of(runs[i]), keys - all.size()), attribute);
  }
  if (all.size() < keys) curve.refuse_here("has fewer key attributes than keys");
  return all;
}

Track::Way way_of(const KeyAttribute& key) {
  if (key.has(fbx::kConstant))
    return key.has(fbx::kConstantNext) ? Track::Way::kStepAhead : Track::Way::kStep;
  return key.has(fbx::kCubic) ? Track::Way::kCubic : Track::Way::kLinear;
}

/// Works out the slopes of a key whose author left them to the program.
void solve_slopes(Track& track, std::size_t i, const KeyAttribute& key) {
  const bool first = i == 0;
  const bool last = i + 1 == track.times_s.size();
  const double before_s = first ? 0 : track.times_s[i] - track.times_s[i - 1];
  const double after_s = last ? 0 : track.times_s[i + 1] - track.times_s[i];
  const double before = first ? 0 : (track.values[i] - track.values[i - 1]) / before_s;
  const double after = last ? 0 : (track.values[i + 1] - track.values[i]) / after_s;
  if (key.has(fbx::kTcb)) {
    const auto [tension, continuity, bias] = key.data;
    const double share = (first || last ? 1 : 0.5) * (1 - tension);
    const auto slope = [&](double corner, double lean) {
      return share * ((1 + lean) * (1 + corner) * before + (1 - lean) * (1 - corner) * after);
    };
    track.arriving[i] = slope(-continuity, bias);
    track.leaving[i] = slope(continuity, bias);
    return;
  }
  double slope = before + after;
  if (!first && !last) {
    const double across = (before * before_s + after * after_s) / (before_s + after_s);
    const double near = (before * after_s + after * before_s) / (before_s + after_s);
    slope = key.has(fbx::kTimeIndependent) ? across : (across + near) / 2;
  }
  if (key.has(fbx::kClamp) && ((!first && before == 0) || (!last && after == 0))) slope = 0;
  if (key.has(fbx::kClampProgressive)) {
    // Neither handle may pass its neighbour's value.
    const double most = before * after > 0 ? std::min(std::abs(before) / track.weights[i - 1][1],
                                                      std::abs(after) / track.weights[i][0])
                                           : 0;
    slope = std::clamp(slope, -most, most);
  }
  track.arriving[i] = track.leaving[i] = slope;
}

}  // namespace

Track read_fbx_curve(const FbxRecord& curve, double ticks_per_second, const Reading& reading) {
  Track track{.times_s = curve.child("KeyTime").numbers(reading),
              .values = curve.child("KeyValueFloat").numbers(reading)};
  const std::size_t count = track.times_s.size();
  if (track.values.size() != count)
    curve.refuse_here(fmt::format("has {} values for {} keys", track.values.size(), count));
  for (double& time_s : track.times_s) time_s /= ticks_per_second;
  const std::vector<KeyAttribute> keys = attributes_of(curve, count, reading);
  const double frame_s = 1.02 * reading.frame_rate().time_s(1);
  for (std::size_t i = 0; i < count; ++i) {
    const bool baked = i + 1 == count || track.times_s[i + 1] - track.times_s[i] <= frame_s;
    track.ways.push_back(way_of(keys[i]) == Track::Way::kCubic && baked ? Track::Way::kLinear
                                                                        : way_of(keys[i]));
  }
  if (std::ranges::count(track.ways, Track::Way::kCubic) != 0) {
    for (std::size_t i = 0; i < count; ++i) {
      track.weights.push_back({keys[i].weight(0), keys[i].weight(1)});
      track.leaving.push_back(keys[i].data[0]);
      track.arriving.push_back(i == 0 || keys[i - 1].has(fbx::kTcb) ? 0 : keys[i - 1].data[1]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (keys[i].has(fbx::kCubic) && (keys[i].has(fbx::kTcb) || !keys[i].has(fbx::kUserSlopes)))
        solve_slopes(track, i, keys[i]);
    }
  }
  try {
    track.settle();
  } catch (const InvalidInput& failure) {
    curve.refuse_here(fmt::format("is bad: {}", failure.what()));
  }
  return track;
}

}  // namespace camrail::importing
