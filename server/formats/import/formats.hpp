#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "camrail/rail/space.hpp"

// The formats, axes and column names that are read, as data. docs/importing.md lists them all.
// A list here is words with spaces between.

namespace camrail {

namespace importing {
struct Reading;
}

/// Where a camera looks, and where its top is, along its own axes.
struct FileCamera {
  std::string_view name;
  Vec3 forward;
  Vec3 up;
  std::string_view meaning;
};

struct FileSpace {
  std::string_view name;
  /// Of the rail that it gives, and the file's X, Y and Z in that space.
  Space space;
  Vec3 x;
  Vec3 y;
  Vec3 z;
  std::string_view camera;
  std::string_view meaning;
};

struct FileFormat {
  std::string_view name;
  /// The endings that mean this format.
  std::string_view endings{};
  /// Other formats' endings, which mean this one in a file that has one of the marks. So does an unknown one.
  std::string_view borrowed{};
  /// With "|" between. In quotes, a key of JSON; otherwise, the start of one of the first lines.
  std::string_view marks{};
  /// Null for a rail file, and for a format that is only named.
  void (*read)(std::string_view bytes, importing::Reading&) = nullptr;
  /// The options that apply to it, apart from those that apply to all.
  std::string_view options{};
  /// What is assumed unless options say otherwise. A camera of "" is the space's own.
  std::string_view space{};
  std::string_view camera{};
  /// Of a table with no header.
  std::string_view columns{};
  /// Of a format that is only named: what it is, and how to convert it.
  std::string_view advice{};
  /// Whether it may be binary, and hold a whole set.
  bool is_scene = false;
  bool row_a_frame = false;
};

/// What a table's header may call a column, once it is down to lower-case letters and digits.
struct ColumnNames {
  /// A `Field`. A vector's other members follow it.
  std::size_t field;
  /// Of a vector, the letters that go before or after each of `words`.
  std::string_view axes;
  /// The first is the plain name, which wins where a table has two. "-" stands for the letter alone.
  std::string_view words;
};

std::span<const FileFormat> file_formats();
std::span<const FileSpace> file_spaces();
std::span<const FileCamera> file_cameras();
std::span<const ColumnNames> column_names();

// The one of that name, in any letter case; a format also goes by its endings. They throw `InvalidInput` for
// `field`, with the names that there are.
const FileFormat& format_named(std::string_view word, const char* field = "format");
const FileSpace& space_named(std::string_view word, const char* field = "space");
const FileCamera& camera_named(std::string_view word, const char* field = "camera");

/// Null for an ending, with no dot, that no format has.
const FileFormat* format_ending(std::string_view ending);

/// By its marks, or else its ending, or else a rail file.
const FileFormat& format_of(std::string_view ending, std::string_view bytes);

bool is_listed(std::string_view word, std::string_view list);

}  // namespace camrail
