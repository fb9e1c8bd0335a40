#include "server/formats/import/reading.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/time/timecode.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/formats/import/rotation.hpp"

namespace camrail::importing {
namespace {

const FileSpace& space_of(const Reading& reading) {
  return reading.options.space != nullptr ? *reading.options.space : space_named(reading.format->space);
}

const FileCamera& camera_of(const Reading& reading) {
  if (reading.options.camera != nullptr) return *reading.options.camera;
  return camera_named(reading.format->camera.empty() ? space_of(reading).camera : reading.format->camera);
}

}  // namespace

void Reading::choose_space() {
  const FileSpace& space = space_of(*this);
  spec.space = space.space;
  axes = {space.x, space.y, space.z};
  const FileCamera& given = camera_of(*this);
  const FileCamera& own =
      camera_named(std::ranges::find(file_spaces(), space.space, &FileSpace::space)->camera);
  if (&given != &own)
    camera_turn = looking(given.forward, given.up) * glm::conjugate(looking(own.forward, own.up));
  if (options.space != nullptr) return;
  note("assumed the space {}: {}{} (--file-space)", space.name, space.meaning,
       options.unit_m ? "" : ", metres");
}

void Reading::note_camera() {
  if (options.camera != nullptr) return;
  note("assumed the camera {}: it looks along its own {} (--file-camera)", camera_of(*this).name,
       camera_of(*this).meaning);
}

Quat Reading::aimed(const Quat& orientation) const {
  return glm::quat_cast(axes) * orientation * camera_turn + Quat(0, 0, 0, 0);
}

void Reading::start_at(std::string_view label) {
  if (!rate) return;
  try {
    const Timecode start(*rate, label);
    first_frame = static_cast<double>(start.first_frame());
    drop_frame = start.drops_frames();
  } catch (const std::invalid_argument& failure) {
    note("left out the start timecode, which {}", failure.what());
  }
}

void Reading::shape_sensor(double aspect_ratio) {
  Lens& lens = spec.lens;
  if (options.sensor_height_mm) {
    if (aspect_ratio > 0) lens.sensor_width_mm = lens.sensor_height_mm * aspect_ratio;
    return;
  }
  if (aspect_ratio > 0) lens.sensor_height_mm = lens.sensor_width_mm / aspect_ratio;
  note("assumed a sensor {:g} mm high (--sensor-height-mm)", lens.sensor_height_mm);
}

void Reading::count_keyed(std::size_t numbers) const {
  constexpr std::size_t kMost = 24'000'000;
  if (numbers > kMost - keyed_numbers)
    refuse("the camera's keys have over {} numbers; export a shorter range", kMost);
  keyed_numbers += numbers;
  checkpoint(4 * numbers * sizeof(double));
}

double Reading::length_scale() const {
  return options.unit_m ? *options.unit_m * units_per_metre(spec.space) : 1;
}

FrameRate Reading::frame_rate() const { return rate.value_or(*FrameRate::from_ratio(24, 1)); }

void Reading::check_count(std::size_t points) const {
  constexpr std::size_t kBytesPerPointRead = 4 * sizeof(PointSpec);
  const std::size_t most = std::max(points_declared, std::min(points, most_points));
  checkpoint((most - std::exchange(points_declared, most)) * kBytesPerPointRead);
  if (points <= most_points) return;
  refuse("the move takes over {} points; {}", most_points,
         options.simplify_m ? "split it" : "thin it with --simplify, or split it");
}

double Reading::focal_length_mm(double field_rad, double size_mm) {
  return size_mm / 2 / std::tan(field_rad / 2);
}

std::string_view json_fault(const std::exception& failure) {
  const std::string_view message = failure.what();
  return message.substr(0, message.find("; last read")).substr(message.find(' ') + 1);
}

std::string list_names(const std::vector<std::string>& names) {
  constexpr std::size_t kMost = 12;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), kMost); ++i)
    list += (i > 0 ? ", " : "") + in_quotes(names[i]);
  if (names.size() > kMost) list += fmt::format(" and {} more", names.size() - kMost);
  return names.empty() ? "none" : list;
}

}  // namespace camrail::importing
