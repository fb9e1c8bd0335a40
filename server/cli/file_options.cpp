#include "server/cli/file_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/formats/import/import.hpp"
#include "server/formats/import/text.hpp"
#include "server/formats/import/units.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFileFormat{"--file-format", "FORMAT",
                             "json, fbx, usda, gltf, csv, chan, obj, tum, kitti, nerfstudio or flair; "
                             "default: by its ending and header"};
constexpr Option kFileSpace{
    "--file-space", "SPACE",
    "The file's axes: blender, gltf, unity, unreal, opencv or ned; default: the format's"};
constexpr Option kFileCamera{
    "--file-camera", "AXES",
    "Its camera's axes: opengl, optical, frd, flu or unity; default: the format's or the space's"};
constexpr Option kFileUnit{"--file-unit", "UNIT",
                           "m, cm, mm, km, ft or in; default: that of the file's space"};
constexpr Option kFileFps{"--file-fps", "RATE",
                          "The rate of the file's frames, or of its rows; default: its own, or 24"};
constexpr Option kOrder{"--file-rotation-order", "ORDER",
                        "Of rx, ry and rz: zxy from Nuke, xyz from Blender, or another"};
constexpr Option kSensorHeight{"--sensor-height-mm", "MM",
                               "Turns the file's field of view into a focal length"};
constexpr Option kColumns{"--columns", "LIST",
                          "Names for the file's columns, such as time_s,x,y,z; - skips one"};
constexpr Option kObject{"--object", "NAME",
                         "The scene's camera or node, the OBJ object, or the bundle's rail to read"};
constexpr Option kAnimation{"--animation", "NAME",
                            "The glTF animation or FBX take to read; default: all at once"};

constexpr std::array kOptions{kFileFormat,   kFileSpace, kFileCamera, kFileUnit,  kFileFps,  kOrder,
                              kSensorHeight, kColumns,   kObject,     kAnimation, kSimplify, kSimplifyDeg};

/// Empty if it applies.
std::string why_ignored(const Option& option, const FileFormat& format) {
  const bool for_imports = is_listed(option.name, "--file-unit --sensor-height-mm --simplify --simplify-deg");
  if (option.name == kFileFormat.name || is_listed(option.name, format.options) ||
      (for_imports && format.read != nullptr))
    return {};
  return fmt::format("ignored {}, which does not apply to this format{}", option.name,
                     option.name == kSimplify.name ? "; `camrail process --simplify` thins a rail" : "");
}

/// What `find` makes of the option's value, or null without one.
template <typename Entry>
const Entry* entry_of(const Arguments& arguments, const Option& option,
                      const Entry& (*find)(std::string_view, const char*)) try {
  return arguments.has(option) ? &find(*arguments.text(option), std::string(option.name).c_str()) : nullptr;
} catch (const InvalidInput& failure) {
  throw UsageError(failure.what());
}

std::optional<double> at_least(const Arguments& arguments, const Option& option, double least) {
  const std::optional<double> value = arguments.number(option);
  if (value && *value < least) arguments.refuse(option, fmt::format("at least {:g}", least));
  return value;
}

std::string rotation_order(const Arguments& arguments) {
  if (!arguments.has(kOrder)) return {};
  std::string order = importing::lower_case(*arguments.text(kOrder));
  if (!std::ranges::is_permutation(order, std::string_view("xyz")))
    arguments.refuse(kOrder, "one of xyz, xzy, yxz, yzx, zxy, zyx");
  for (char& letter : order) letter = static_cast<char>(letter - 'x' + 'X');
  return order;
}

ImportOptions import_options(const Arguments& arguments) {
  ImportOptions options{entry_of(arguments, kFileFormat, format_named),
                        entry_of(arguments, kFileSpace, space_named),
                        entry_of(arguments, kFileCamera, camera_named)};
  if (const auto word = arguments.text(kFileUnit)) {
    options.unit_m = length_unit_m(importing::lower_case(*word));
    if (!options.unit_m) arguments.refuse(kFileUnit, "one of m, cm, mm, km, ft, in");
  }
  options.frame_rate = frame_rate(arguments, kFileFps);
  options.rotation_order = rotation_order(arguments);
  options.sensor_height_mm = at_least(arguments, kSensorHeight, 1e-3);
  if (arguments.has(kColumns)) options.columns = arguments.words(kColumns);
  options.object = arguments.text(kObject).value_or("");
  options.animation = arguments.text(kAnimation).value_or("");
  read_simplify(arguments, options);
  return options;
}

}  // namespace

void read_simplify(const Arguments& arguments, ImportOptions& options) {
  options.simplify_m = at_least(arguments, kSimplify, kFinestSimplifyM);
  options.simplify_deg = at_least(arguments, kSimplifyDeg, 1e-4).value_or(options.simplify_deg);
  if (arguments.has(kSimplifyDeg) && !options.simplify_m) throw UsageError("--simplify-deg needs --simplify");
}

Command with_file_options(Command command) {
  command.options.insert(command.options.end(), kOptions.begin(), kOptions.end());
  return command;
}

SourceFile read_file(const std::filesystem::path& path, const Arguments& arguments) {
  const ImportOptions options = import_options(arguments);
  OpenedFile file = open_file({path}, options);
  for (const Option& option : kOptions) {
    std::string note = why_ignored(option, *file.format);
    if (arguments.has(option) && !note.empty()) file.notes.push_back(std::move(note));
  }
  for (const std::string& note : file.notes) report(fmt::format("{}: {}", path.filename().string(), note));
  auto* bundle = std::get_if<v1::Bundle>(&file.source);
  if (bundle == nullptr || !arguments.has(kObject)) return std::move(file.source);
  for (v1::BundledRail& entry : *bundle->mutable_rails()) {
    if (entry.rail().name() == options.object) return std::move(*entry.mutable_rail());
  }
  throw in_file(path, InvalidInput("", "the bundle has no rail named " + in_quotes(options.object)));
}

v1::Rail read_rail(const std::filesystem::path& path, const Arguments& arguments) {
  SourceFile file = read_file(path, arguments);
  if (auto* rail = std::get_if<v1::Rail>(&file)) return std::move(*rail);
  const char* advice =
      std::holds_alternative<v1::Bundle>(file) ? "; --object NAME picks one of the bundle's rails" : "";
  throw in_file(path, InvalidInput("", std::string("this is a sequence, not a rail") + advice));
}

FileSet read_files(std::span<const std::string> paths, const Arguments& arguments) {
  FileSet files;
  for (const std::string& path : paths) files.add(path, read_file(path, arguments));
  const std::optional<std::string> folder = arguments.text(kRails);
  for (const v1::Sequence& sequence : files.request().sequences()) {
    for (const auto& used : rails_named_in(sequence)) {
      const std::string& rail = used.first;
      if (!folder || used.second != 0 || files.has(rail)) continue;
      blaming_file(files.path_of(sequence.name()),
                   [&] { files.add(*folder + "/" + rail + ".json", read_rail_in(*folder, rail)); });
    }
  }
  return files;
}

v1::Rail read_rail_in(const std::filesystem::path& folder, const std::string& name) {
  check_name(name, "rail");
  const std::filesystem::path path = folder / (name + ".json");
  SourceFile file = read_source_file(path);
  auto* rail = std::get_if<v1::Rail>(&file);
  if (rail == nullptr) throw in_file(path, InvalidInput("", "this is a sequence, not a rail"));
  rail->set_name(name);
  return std::move(*rail);
}

void refuse_file_options(const Arguments& arguments) {
  for (const Option& option : kOptions) {
    if (arguments.has(option))
      throw UsageError(fmt::format("{} is for a file, and there is none of that name", option.name));
  }
}

}  // namespace camrail::cli
