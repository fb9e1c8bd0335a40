#include "server/formats/export/keyed_camera.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "camrail/wire/convert.hpp"
#include "server/formats/export/frame_writer.hpp"

namespace camrail {
namespace {

/// A smaller change in a lens is rounding, as in one that was read from a text file.
constexpr double kNoticeableShare = 1e-6;

/// Whether the move from one frame to the next is a blend, played either way, or within one shot.
bool flows(const v1::ShotPlace& from, const v1::ShotPlace& to) {
  const auto blends_in = [](const v1::ShotPlace& earlier, const v1::ShotPlace& later) {
    return later.index() == earlier.index() + 1 && later.weight() < 1;
  };
  return from.index() == to.index() || blends_in(from, to) || blends_in(to, from);
}

class KeyedWriter final : public FrameWriter {
 public:
  KeyedWriter(std::ostream& out, KeyedFormat format, const Timecode& timecode)
      : out_(out), format_(format), camera_{timecode} {}

  void add(const v1::Frame& frame) override {
    Quat orientation = to_quat(frame.orientation());
    if (camera_.keys.empty()) {
      camera_.name = frame.rail();
      camera_.y_up = frame.space() == v1::SPACE_GLTF;
      camera_.sensor_width_mm = frame.sensor_width_mm();
      camera_.sensor_height_mm = frame.sensor_height_mm();
    } else {
      if (glm::dot(orientation, camera_.keys.back().orientation) < 0) orientation = -orientation;
      camera_.keys.back().cuts = !flows(shot_, frame.shot());
    }
    shot_ = frame.shot();
    const double shrink = camera_.sensor_width_mm / frame.sensor_width_mm();
    reshaped_ = reshaped_ ||
                std::abs(shrink * frame.sensor_height_mm() / camera_.sensor_height_mm - 1) > kNoticeableShare;
    camera_.keys.push_back({to_vec3(frame.position()), orientation, frame.focal_length_mm() * shrink,
                            frame.focus_distance_m(), frame.f_stop()});
  }

  std::vector<std::string> finish() override {
    if (reshaped_)
      camera_.losses.emplace_back(
          "the shots' sensors differ in shape, so all have the first one's, with their own horizontal field "
          "of view");
    format_(camera_, out_);
    return std::move(camera_.losses);
  }

 private:
  std::ostream& out_;
  KeyedFormat format_;
  KeyedCamera camera_;
  v1::ShotPlace shot_;
  bool reshaped_ = false;
};

}  // namespace

bool KeyedCamera::varies(double CameraKey::*part) const {
  return std::ranges::any_of(keys, [&](const CameraKey& key) {
    return std::abs(key.*part / keys.front().*part - 1) > kNoticeableShare;
  });
}

void KeyedCamera::for_each_line_key(double jump_frames,
                                    const std::function<void(double, const CameraKey&)>& take) const {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto frame = static_cast<double>(i);
    take(frame, keys[i]);
    if (!keys[i].cuts) continue;
    take(frame + 0.5, keys[i]);
    take(frame + 0.5 + jump_frames, keys[i + 1]);
  }
}

void KeyedCamera::check_single_precision(std::string_view format, double unit_m) {
  // That happens only a kilometre or more from the origin.
  constexpr double kNoticeableM = 1e-4;
  double rounding_m = 0;
  for (const CameraKey& key : keys) {
    const Vec3 exact = key.position_m / unit_m;
    rounding_m = std::max(rounding_m, unit_m * glm::distance(exact, Vec3(glm::vec3(exact))));
  }
  if (rounding_m <= kNoticeableM) return;
  losses.push_back(fmt::format(
      "{}'s single precision moves the camera by up to {:.2f} mm; a placement nearer the origin avoids that",
      format, rounding_m * 1000));
}

std::unique_ptr<FrameWriter> keyed_writer(std::ostream& out, KeyedFormat format, const Timecode& timecode) {
  return std::make_unique<KeyedWriter>(out, format, timecode);
}

}  // namespace camrail
