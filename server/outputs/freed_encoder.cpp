#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/wire/convert.hpp"
#include "server/formats/tracking/freed.hpp"
#include "server/formats/tracking/lens_map.hpp"
#include "server/outputs/encoder.hpp"

namespace camrail {
namespace {

/// A source is looked at this often, up to a count that takes some milliseconds.
constexpr double kLooksPerSecond = 1000;
constexpr double kMostLooks = 100'000;

/// The values that FreeD may be unable to carry: x, y, z, focal length and focus distance.
using Values = std::array<double, 5>;

class FreedEncoder final : public PacketEncoder {
 public:
  FreedEncoder(const v1::Output& output, const Placer& placer)
      : camera_id_(output.camera_id()),
        placer_(placer),
        zoom_(LensMap::zoom_of(output)),
        focus_(LensMap::focus_of(output)) {}

  Datagram next(const v1::Frame& frame, const Labelling& /*labelling*/) override {
    const Vec3 position = placer_.position(to_vec3(frame.position()));
    const Values values{position.x, position.y, position.z, frame.focal_length_mm(),
                        frame.focus_distance_m()};
    Datagram datagram{
        encode_freed({.camera_id = camera_id_,
                      .pose = {position, head_angles(placer_.orientation(to_quat(frame.orientation())))},
                      .zoom = zoom_.count(frame.focal_length_mm()),
                      .focus = focus_.count(frame.focus_distance_m())})};
    for (std::size_t i = 0; i < values.size(); ++i) datagram.clamped |= excess(i, values[i]) > 0;
    return datagram;
  }

  std::vector<std::string> beyond_reach(const Source& source) const override {
    struct Worst {
      double excess = 0;
      double value = 0;
      double time_s = 0;
    };
    std::array<Worst, std::tuple_size_v<Values>> worst{};
    const int steps =
        static_cast<int>(std::clamp(std::ceil(source.duration_s() * kLooksPerSecond), 1.0, kMostLooks));
    for (int step = 0; step <= steps; ++step) {
      checkpoint();
      const double time_s = source.duration_s() * step / steps;
      const Pose pose = source.sample(time_s).pose;
      const Vec3 position = placer_.position(pose.position);
      const Values values{position.x, position.y, position.z, pose.lens.focal_length_mm,
                          pose.lens.focus_distance_m};
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (const double over = excess(i, values[i]); over > worst[i].excess)
          worst[i] = {over, values[i], time_s};
      }
    }
    std::vector<std::string> warnings;
    for (std::size_t i = 0; i < worst.size(); ++i) {
      if (worst[i].excess > 0) warnings.push_back(warning(i, worst[i].value, worst[i].time_s));
    }
    return warnings;
  }

 private:
  static constexpr std::size_t kZoom = 3;

  /// Positive if that one of the values is out of range, and the more so the further.
  double excess(std::size_t which, double value) const noexcept {
    if (which < kZoom) return fits_freed(value) ? 0 : std::abs(value);
    // A lens key that is on the map's last point may come out a rounding beyond it.
    constexpr double kRounding = 1e-9;
    const LensMap& map = which == kZoom ? zoom_ : focus_;
    return std::max(map.least() - value, value - map.most()) - kRounding * value;
  }

  std::string warning(std::size_t which, double value, double time_s) const {
    if (which < kZoom) {
      return fmt::format(
          "{} reaches {:.3f} m at {:.3f} s, but FreeD holds only {} m either way, so the camera stops at "
          "that edge; give the output an offset, or use OpenTrackIO",
          "xyz"[which], value, time_s, kFreedReachM);
    }
    const bool zoom = which == kZoom;
    const LensMap& map = zoom ? zoom_ : focus_;
    return fmt::format(
        "the {0} reaches {1:.6g} {2} at {3:.3f} s, but the {4} map covers only {5} to {6} {2}, so its count "
        "stops at that edge",
        zoom ? "focal length" : "focus distance", value, zoom ? "mm" : "m", time_s, zoom ? "zoom" : "focus",
        map.least(), map.most());
  }

  std::uint8_t camera_id_;
  Placer placer_;
  LensMap zoom_;
  LensMap focus_;
};

}  // namespace

std::unique_ptr<PacketEncoder> freed_encoder(v1::Output& output, const Placer& placer) {
  check_range(output.camera_id(), 0, 255, "camera_id");
  if (!output.source_id().empty())
    throw InvalidInput("source_id", "is for OpenTrackIO; FreeD has only a camera id");
  fill_lens_maps(output);
  return std::make_unique<FreedEncoder>(output, placer);
}

}  // namespace camrail
