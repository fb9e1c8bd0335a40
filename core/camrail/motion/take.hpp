#pragma once

#include <functional>
#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "camrail/rail/rail.hpp"

// A rail as a recording: points that are samples, close together in time.

namespace camrail {

/// Rows this near in time are a recording, and not keys that someone set.
constexpr double kLongestFrameS = 0.51;

/// The time within which `share` of the gaps between increasing times fall.
double gap_within_s(std::span<const double> times_s, double share);

/// Whether there are six or more, all with times, and nearly all a frame apart at most.
bool is_take(std::span<const PointSpec> points);

/// Whether `point` has a kind of aim, roll or lens key that `other` lacks.
bool has_key_beyond(const PointSpec& point, const PointSpec& other);

/// Whether every point has the same kinds.
bool has_even_keys(std::span<const PointSpec> points);

/// The camera of `rail` at a time, with no shake, as a point in its space with the kinds of key that `like`
/// has.
PointSpec point_like(const PointSpec& like, const Rail::Baked& rail, double time_s);

/// A point with each kind of lens key that `spec` has.
PointSpec lens_keys_in(const RailSpec& spec);

/// The settings of `spec` for points that were sampled from it: timed, steady and already placed.
RailSpec settings_for_samples(const RailSpec& spec);

/// Puts each marker between the ends of `times_s` on the nearest of `points`, which are at those times.
void put_markers(std::span<const Marker> markers, std::span<const double> times_s,
                 std::span<PointSpec> points);

/// `rail`, which was baked from `spec`, as a take with about that gap between its points. It aims the same
/// way.
RailSpec resampled(const RailSpec& spec, const Rail& rail, double gap_s);

/// The positions, or the keys of one kind, in up to four numbers each.
struct Channel {
  enum class Kind { kLength, kAngle, kQuaternion, kLens };

  Kind kind = Kind::kLength;
  /// A change of this size is too small to be a glitch.
  double slight = 0;
  std::vector<std::size_t> points{};
  /// Or, if not all points have times, their numbers.
  std::vector<double> times_s{};
  /// A quaternion has the sign of the one before it.
  std::vector<glm::dvec4> values{};
};

/// Lets `edit` change the values of each channel of `spec`.
void edit_channels(RailSpec& spec, const std::function<void(Channel&)>& edit);

}  // namespace camrail
