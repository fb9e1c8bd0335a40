#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <filesystem>
#include <glm/mat3x3.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/rail/spec.hpp"
#include "server/formats/import/options.hpp"

namespace camrail::importing {

/// One file on its way to becoming a rail.
struct Reading {
  ImportOptions options;
  std::size_t most_points = 0;
  RailSpec spec{};
  const FileFormat* format = nullptr;
  /// Where the files that it names are; empty if it was sent.
  std::filesystem::path folder{};
  /// The line that each point came from, in a format that has lines.
  std::vector<std::size_t> lines{};
  /// The rate that the file or the user gave, the frame of time 0 counted from midnight, and its labels'
  /// kind.
  std::optional<FrameRate> rate = options.frame_rate;
  std::optional<double> first_frame{};
  bool drop_frame = false;
  std::vector<std::string> notes{};
  /// From the file's axes to the rail's, and from the camera of the rail's space to the file's.
  glm::dmat3 axes{1};
  Quat camera_turn{1, 0, 0, 0};
  mutable std::size_t points_declared = 0;
  mutable std::size_t keyed_numbers = 0;

  template <typename... Args>
  void note(fmt::format_string<Args...> text, Args&&... args) {
    notes.push_back(fmt::format(text, std::forward<Args>(args)...));
  }

  /// Sets the rail's space and those two turns from the options, or notes what is assumed.
  void choose_space();

  /// Notes the camera's axes, unless the options gave them.
  void note_camera();

  /// A position and an orientation of the file, in the rail's space.
  Vec3 placed(const Vec3& position) const { return axes * position + 0.0; }
  Quat aimed(const Quat& orientation) const;

  /// Takes a start timecode at `rate`, if it is one.
  void start_at(std::string_view label);

  /// What turns a length with no unit of its own into the space's unit.
  double length_scale() const;

  /// `rate`, or the usual one.
  FrameRate frame_rate() const;

  /// Refuses more than `most_points`. It is also a checkpoint.
  void check_count(std::size_t points) const;

  /// Counts numbers that a scene's keys are about to take, and refuses too many. It is also a checkpoint.
  void count_keyed(std::size_t numbers) const;

  /// For a file that gives a field of view and no sensor. An aspect ratio of 0 is unknown.
  void shape_sensor(double aspect_ratio);

  /// The focal length that gives this field of view, between 0 and a half turn, across `size_mm` of sensor.
  static double focal_length_mm(double field_rad, double size_mm);
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> text, Args&&... args) {
  throw InvalidInput("", fmt::format(text, std::forward<Args>(args)...));
}

/// The first few of a user's names, in quotes and joined by commas.
std::string list_names(const std::vector<std::string>& names);

/// What a JSON library's failure says, less its code and the text that it quotes.
std::string_view json_fault(const std::exception& failure);

// Each fills `reading` from a file's contents, or throws `InvalidInput` that names the place.
void read_csv(std::string_view text, Reading& reading);
void read_chan(std::string_view text, Reading& reading);
void read_obj(std::string_view text, Reading& reading);
void read_flair(std::string_view text, Reading& reading);
void read_nerfstudio(std::string_view text, Reading& reading);
void read_gltf(std::string_view bytes, Reading& reading);
void read_fbx(std::string_view bytes, Reading& reading);
void read_usda(std::string_view text, Reading& reading);

}  // namespace camrail::importing
