#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/rail/spec.hpp"
#include "camrail/wire/rail_file.hpp"
#include "server/formats/import/options.hpp"

namespace camrail::importing {

/// One file on its way to becoming a rail.
struct Reading {
  const ImportOptions& options;
  std::size_t most_points = 0;
  RailSpec spec{};
  /// The line that each point came from, in a format that has lines.
  std::vector<std::size_t> lines{};
  std::vector<std::string> notes{};
  mutable std::size_t points_declared = 0;

  template <typename... Args>
  void note(fmt::format_string<Args...> text, Args&&... args) {
    notes.push_back(fmt::format(text, std::forward<Args>(args)...));
  }

  /// Sets the rail's space from the options, or notes that `usual` is assumed.
  void choose_space(Space usual);

  /// What turns a length with no unit of its own into the space's unit.
  double length_scale() const;

  /// The frame rate of the options, or the usual one.
  FrameRate frame_rate() const;

  /// Refuses more than `most_points`. It is also a checkpoint.
  void check_count(std::size_t points) const;

  /// The focal length that gives this field of view, between 0 and a half turn, across `size_mm` of sensor.
  static double focal_length_mm(double field_rad, double size_mm);
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> text, Args&&... args) {
  throw InvalidInput("", fmt::format(text, std::forward<Args>(args)...));
}

/// The first few of a user's names, in quotes and joined by commas.
std::string list_names(const std::vector<std::string>& names);

// Each fills `reading` from a file's contents, or throws `InvalidInput` that names the place.
void read_csv(std::string_view text, Reading& reading);
void read_chan(std::string_view text, Reading& reading);
void read_obj(std::string_view text, Reading& reading);
void read_gltf(const InputFile& input, Reading& reading);

}  // namespace camrail::importing
