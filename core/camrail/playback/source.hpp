#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "camrail/rail/rail.hpp"

namespace camrail {

/// One revision of a named rail.
struct NamedRail {
  std::string name;
  std::uint64_t revision = 0;
  Rail rail;
  /// Whatever must live for as long as a source plays this rail.
  std::shared_ptr<const void> owner{};
};

/// A shot of a sequence; see docs/sequences.md.
struct ShotSpec {
  NamedRail rail;
  double in_s = 0;
  std::optional<double> out_s{};
  double blend_s = 0;
  double rate = 1;
  /// Whether it names that revision of its rail, and so does not follow edits.
  bool held = false;
  std::optional<NamedRail> target{};
  /// In Blender's space.
  Vec3 target_offset{};
};

/// A rail as a sequence uses it.
struct RailUse {
  std::string name;
  bool held = false;
  std::uint64_t revision = 0;

  bool operator==(const RailUse&) const = default;
};

class ShotAim;

/// Where in a sequence a pose is. In a blend this is the incoming shot.
struct ShotPlace {
  std::size_t index = 0;
  double time_s = 0;
  double weight = 1;
};

struct SourcePose {
  /// In Blender's space.
  Pose pose;
  /// On a sequence only.
  std::optional<ShotPlace> shot{};
};

/// Starts are sums, so a cut that is meant to fall on a frame can round to just after it.
inline constexpr double kStartSlackS = 1e-9;
inline constexpr std::size_t kMaxShots = 1000;
inline constexpr std::size_t kMaxSequenceMarkers = 10'000;

/// Throws `InvalidInput` at a time that no rail could have.
void check_shot_times(const ShotSpec& shot);

/// Throws `InvalidInput` at shots that an author should not have written, such as a blend longer than its
/// shot.
void check_shots(std::span<const ShotSpec> shots);

/// What a playback plays: one revision of a rail, or of a sequence and its rails. Immutable.
class Source {
 public:
  explicit Source(NamedRail rail);

  /// A sequence that once passed `check_shots`. Where an edit has since shortened a rail, shots and blends
  /// shrink to fit. Throws `InvalidInput` only if following its targets takes too large a table.
  Source(std::string name, std::uint64_t revision, Space space, std::vector<ShotSpec> shots);

  const std::string& name() const noexcept;
  std::uint64_t revision() const noexcept;
  Space space() const noexcept;
  double duration_s() const noexcept;

  /// Null for a sequence.
  const Rail* rail() const noexcept;
  /// Both are empty for a rail.
  std::span<const ShotSpec> shots() const noexcept;
  std::span<const double> shot_starts_s() const noexcept;

  /// Each that its shots play or look at, once, by name; of one name, that which follows edits is first.
  std::vector<RailUse> rails() const;

  /// In order of time. A sequence has those that its shots show, up to `kMaxSequenceMarkers`.
  std::span<const Marker> markers() const noexcept { return rail_ ? rail_->markers() : markers_; }

  /// The camera at a finite time, `offset_m` further along its rail; the pose keeps `time_s`.
  /// No allocation.
  SourcePose sample(double time_s, double offset_m = 0) const noexcept;

  /// The shot that is showing, or blending in, at a time; 0 for a rail. Logarithmic in the count of shots.
  std::size_t shot_at(double time_s) const noexcept;

  /// Whether a lap of a closed rail leaves the quaternion with the other sign.
  bool lap_changes_sign() const noexcept { return lap_changes_sign_; }

  /// Without its rails.
  std::size_t memory_bytes() const noexcept;

  /// Whether both are the same revision, on the same revisions of any rails.
  bool same_version(const Source& other) const noexcept;

  /// A shot as it fits its rail now.
  struct Fit {
    double in_s = 0;
    double out_s = 0;
    /// These two are in the sequence's time.
    double length_s = 0;
    double blend_s = 0;
    /// Keeps the quaternion's sign continuous through the blend into this shot.
    bool negated = false;
    /// If it has a target.
    std::shared_ptr<const ShotAim> aim{};
  };

  std::span<const Fit> fits() const noexcept { return fits_; }

 private:
  void aim_shot(std::size_t shot, std::size_t& spare_rows);
  void gather_markers();
  double time_in_shot_s(std::size_t shot, double time_s) const noexcept;
  Pose pose_of_shot(std::size_t shot, double time_s, double offset_m) const noexcept;

  std::string name_;
  std::uint64_t revision_;
  Space space_;
  double duration_s_ = 0;
  std::optional<Rail> rail_;
  std::shared_ptr<const void> owner_;
  bool lap_changes_sign_ = false;
  std::vector<ShotSpec> shots_;
  std::vector<Fit> fits_;
  std::vector<double> starts_s_;
  std::vector<Marker> markers_;
};

using SourcePtr = std::shared_ptr<const Source>;

}  // namespace camrail
