// nerfstudio's camera_path.json, and the transforms.json of it and its kin.

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>
#include <numeric>

#include "server/formats/import/frame_grid.hpp"
#include "server/formats/import/reading.hpp"
#include "server/formats/import/rotation.hpp"

namespace camrail::importing {
namespace {

using Json = nlohmann::json;

/// Row by row, whether nested or not, and with or without the fourth.
PointSpec pose_of(const Json& matrix, const Reading& reading) {
  std::vector<double> numbers;
  for (const Json& row : matrix) {
    // A number is a range of itself.
    for (const Json& number : row) numbers.push_back(number.get<double>());
  }
  if (numbers.size() != 12 && numbers.size() != 16)
    refuse("its matrix has {} numbers, not 12 or 16", numbers.size());
  const auto column = [&](std::size_t i) { return Vec3{numbers[i], numbers[4 + i], numbers[8 + i]}; };
  const Quat orientation = from_columns({column(0), column(1), column(2)});
  if (!std::isfinite(glm::length(orientation))) refuse("its matrix is no rotation");
  return {.position = reading.placed(column(3)) * reading.length_scale(),
          .orientation = reading.aimed(orientation)};
}

/// A frame's own, or else the file's, or else 0.
double lens_number(const Json& frame, const Json& file, const char* key) {
  const Json& owner = frame.contains(key) ? frame : file;
  return owner.contains(key) && !owner[key].is_null() ? owner[key].get<double>() : 0;
}

std::optional<double> focal_length_of(const Json& frame, const Json& file, const Lens& lens) {
  const auto number = [&](const char* key) { return lens_number(frame, file, key); };
  if (number("fov") > 0) return Reading::focal_length_mm(glm::radians(number("fov")), lens.sensor_height_mm);
  if (number("fl_x") > 0 && number("w") > 0) return lens.sensor_width_mm * number("fl_x") / number("w");
  if (number("camera_angle_x") > 0)
    return Reading::focal_length_mm(number("camera_angle_x"), lens.sensor_width_mm);
  return std::nullopt;
}

/// Photographs are listed as they were solved. Their names, with 9 before 10, give the order they were taken
/// in.
std::vector<std::size_t> order_of(const Json& frames, Reading& reading) {
  std::vector<std::pair<std::size_t, std::string>> names;
  for (const Json& frame : frames) {
    const std::string name = frame.value("file_path", "");
    names.emplace_back(name.size(), name);
  }
  std::vector<std::size_t> order(frames.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) -> const auto& { return names[i]; });
  if (!std::ranges::is_sorted(order)) reading.note("put the frames in the order of their file_path");
  return order;
}

void read_frames(const Json& file, Reading& reading) {
  const bool is_path = file.contains("camera_path");
  const char* list = is_path ? "camera_path" : "frames";
  if (!file.contains(list) || !file[list].is_array() || file[list].empty())
    refuse(R"(there is no list "camera_path" or "frames" with cameras in it)");
  const Json& frames = file[list];
  reading.check_count(frames.size());
  const auto number = [&](const char* key) { return lens_number(frames[0], file, key); };
  const double frame_s =
      number("fps") > 0 ? 1 / number("fps") : number("seconds") / static_cast<double>(frames.size());
  if (!reading.rate && frame_s > 0) reading.rate = rate_near(1 / frame_s);
  if (!reading.rate && frame_s <= 0)
    reading.note("assumed one camera a frame, at 24 frames a second (--file-fps)");
  const bool on_frames = reading.rate || frame_s <= 0;
  const double height = number(is_path ? "render_height" : "h");
  reading.shape_sensor(height > 0 ? number(is_path ? "render_width" : "w") / height : number("aspect"));
  for (const std::size_t i : order_of(frames, reading)) {
    try {
      PointSpec point = pose_of(frames[i].at(is_path ? "camera_to_world" : "transform_matrix"), reading);
      const auto count = std::ssize(reading.spec.points);
      point.time_s = on_frames ? reading.frame_rate().time_s(count) : static_cast<double>(count) * frame_s;
      point.focal_length_mm = focal_length_of(frames[i], file, reading.spec.lens);
      reading.spec.points.push_back(std::move(point));
    } catch (const Json::exception& failure) {
      refuse("{}[{}]: {}", list, i, json_fault(failure));
    } catch (const InvalidInput& failure) {
      refuse("{}[{}]: {}", list, i, failure.what());
    }
  }
}

}  // namespace

void read_nerfstudio(std::string_view text, Reading& reading) {
  reading.choose_space();
  reading.note_camera();
  try {
    read_frames(Json::parse(text), reading);
  } catch (const Json::exception& failure) {
    refuse("this is not a nerfstudio file: {}", json_fault(failure));
  }
}

}  // namespace camrail::importing
