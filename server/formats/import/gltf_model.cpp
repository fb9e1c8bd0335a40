#include "server/formats/import/gltf_model.hpp"

#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/rail_file.hpp"
#include "server/formats/import/frame_grid.hpp"
#include "server/formats/import/little_endian.hpp"
#include "server/formats/import/scene.hpp"

namespace camrail::importing {
namespace {

using Json = nlohmann::json;

/// tinygltf recurses, and what we keep of a file is far shallower.
constexpr int kMostDepth = 16;
/// No file can have this name, so it stands for a GLB's own buffer.
constexpr const char* kOwnBuffer = "/";

/// Takes a chunk of a GLB off the front of `rest`.
std::string_view take_chunk(std::string_view& rest) {
  constexpr std::size_t kHeaderBytes = 8;
  if (rest.size() < kHeaderBytes || load<std::uint32_t>(rest.data()) > rest.size() - kHeaderBytes) {
    refuse("the GLB is cut short");
  }
  const std::string_view chunk = rest.substr(kHeaderBytes, load<std::uint32_t>(rest.data()));
  rest.remove_prefix(kHeaderBytes + chunk.size());
  return chunk;
}

struct Chunks {
  std::string_view json;
  std::string_view binary;
};

Chunks split(std::string_view bytes) {
  constexpr std::size_t kHeaderBytes = 12;
  if (!bytes.starts_with("glTF")) return {bytes, {}};
  if (bytes.size() >= kHeaderBytes && load<std::uint32_t>(&bytes[4]) != 2)
    refuse("only GLB version 2 can be read");
  bytes.remove_prefix(std::min(kHeaderBytes, bytes.size()));
  const std::string_view json = take_chunk(bytes);
  return {json, bytes.empty() ? bytes : take_chunk(bytes)};
}

/// Drops "extras", and gives tinygltf what it demands: whole numbers with no ".0", and a node and a path for
/// each channel of KHR_animation_pointer.
void tidy(Json& value, int depth) {
  if (value.is_number_float() && std::abs(value.get<double>()) < 1e15 && value == value.get<std::int64_t>())
    value = value.get<std::int64_t>();
  if (!value.is_structured()) return;
  if (depth > kMostDepth) refuse("the JSON nests more than {} deep", kMostDepth);
  if (value.is_object()) {
    static const Json::json_pointer pointer("/extensions/KHR_animation_pointer/pointer");
    value.erase("extras");
    if (value.contains("path") && !value.contains("node")) {
      value["node"] = -1;
      if (value.contains(pointer)) value["path"] = Json(value[pointer]);
    }
  }
  for (Json& member : value) tidy(member, depth + 1);
}

/// tinygltf takes "+" for a space, and wants the bytes even of a buffer that only stands for decoded ones.
void tidy_buffer(Json& buffer) {
  if (!buffer.contains("uri")) {
    if (buffer.contains("extensions"))
      buffer = {{"uri", "data:application/octet-stream;base64,AA=="}, {"byteLength", 1}};
    return;
  }
  const auto& uri = buffer["uri"].get_ref<const std::string&>();
  if (uri.starts_with("data:")) return;
  std::string escaped;
  for (const char c : uri) escaped += c == '+' ? "%2B" : std::string(1, c);
  buffer["uri"] = escaped;
}

void read_labels(const Json& whole, Reading& reading) {
  const Json::json_pointer rate("/asset/extras/camrail_frame_rate");
  const Json::json_pointer start("/asset/extras/camrail_start_timecode");
  if (!reading.rate && whole.contains(rate)) reading.rate = rate_near(whole[rate].get<double>());
  if (whole.contains(start)) reading.start_at(whole[start].get<std::string>());
}

/// A file's JSON less its meshes, images and all else that a camera does not need, and that could fail to
/// load.
std::string camera_json(const Chunks& chunks, Reading& reading) {
  if (chunks.json.size() > Limits{}.json_bytes)
    refuse("the JSON has over {} MiB", Limits{}.json_bytes >> 20U);
  try {
    Json whole = Json::parse(chunks.json);
    read_labels(whole, reading);
    Json kept = Json::object();
    for (const char* key :
         {"asset", "nodes", "cameras", "animations", "accessors", "bufferViews", "buffers"}) {
      if (whole.contains(key)) kept[key] = std::move(whole[key]);
    }
    tidy(kept, 0);
    if (!chunks.binary.empty() && !kept["buffers"][0].contains("uri")) {
      kept["buffers"][0] = {{"uri", kOwnBuffer}, {"byteLength", chunks.binary.size()}};
    }
    if (kept.contains("buffers")) std::ranges::for_each(kept["buffers"], tidy_buffer);
    return kept.dump();
  } catch (const Json::exception& failure) {
    refuse("this is not glTF: {}", json_fault(failure));
  }
}

/// The only files that tinygltf may read.
struct Buffers {
  /// Empty for a file that was sent.
  std::filesystem::path folder;
  std::string_view own;
  std::size_t bytes_left;

  void read(const std::string& name, std::vector<unsigned char>& out) {
    std::string bytes;
    if (name != kOwnBuffer) {
      if (folder.empty()) refuse("it needs the file {}; send a GLB instead", in_quotes(name));
      const std::filesystem::path path = std::filesystem::weakly_canonical(folder / name);
      if (*path.lexically_relative(folder).begin() == ".." || !std::filesystem::is_regular_file(path)) {
        refuse("the buffer {} must be a file beside this one, or in a folder there", in_quotes(name));
      }
      bytes = read_bytes(path, bytes_left);
    }
    const std::string_view found = name == kOwnBuffer ? std::exchange(own, {}) : bytes;
    if (bytes.size() > bytes_left)
      refuse("the file and its buffers have over {} MiB", kMostSceneBytes >> 20U);
    bytes_left -= bytes.size();
    out.assign(found.begin(), found.end());
  }
};

}  // namespace

tinygltf::Model load_gltf(std::string_view bytes, Reading& reading) {
  const Chunks chunks = split(bytes);
  constexpr std::size_t kBytesPerByteOfJson = 100;
  checkpoint(3 * bytes.size() + kBytesPerByteOfJson * chunks.json.size());
  const std::string json = camera_json(chunks, reading);
  Buffers buffers{reading.folder.empty() ? "" : std::filesystem::weakly_canonical(reading.folder),
                  chunks.binary, kMostSceneBytes - bytes.size()};
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(
      {[](const std::string&, void*) { return true; }, [](const std::string& name, void*) { return name; },
       [](std::vector<unsigned char>* out, std::string*, const std::string& name, void* from) {
         static_cast<Buffers*>(from)->read(name, *out);
         return true;
       },
       nullptr, &buffers});
  tinygltf::Model model;
  std::string error;
  std::string warning;
  // It skips a channel that it cannot read, and says so only in `error`.
  const bool loaded = loader.LoadASCIIFromString(&model, &error, &warning, json.data(), json.size(), "");
  if (!loaded || !error.empty())
    refuse("this is not valid glTF: {}", error.substr(0, std::min<std::size_t>(error.find('\n'), 200)));
  if (!model.asset.version.starts_with("2."))
    refuse("only glTF 2 can be read, not {}", in_quotes(model.asset.version));
  return model;
}

}  // namespace camrail::importing
