#include "server/formats/import/gltf_model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>

#include "camrail/curve/checkpoint.hpp"

namespace camrail::importing {
namespace {

using Json = nlohmann::json;

/// For a file and its buffers together, which may hold a whole set.
constexpr std::size_t kMostBytes = std::size_t{256} << 20U;
/// tinygltf recurses, and what we keep of a file is far shallower.
constexpr int kMostDepth = 16;
/// No file can have this name, so it stands for a GLB's own buffer.
constexpr const char* kOwnBuffer = "/";

static_assert(std::endian::native == std::endian::little, "glTF's numbers are little-endian");

template <typename Number>
Number load(const void* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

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

/// Drops "extras", and gives each channel of KHR_animation_pointer the node and path that tinygltf demands.
void tidy(Json& value, int depth) {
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

/// A file's JSON less its meshes, images and all else that a camera does not need, and that could fail to
/// load.
std::string camera_json(const Chunks& chunks) {
  if (chunks.json.size() > Limits{}.json_bytes)
    refuse("the JSON has over {} MiB", Limits{}.json_bytes >> 20U);
  try {
    Json whole = Json::parse(chunks.json);
    Json kept = Json::object();
    for (const char* key :
         {"asset", "nodes", "cameras", "animations", "accessors", "bufferViews", "buffers"}) {
      if (whole.contains(key)) kept[key] = std::move(whole[key]);
    }
    tidy(kept, 0);
    if (!chunks.binary.empty() && !kept["buffers"][0].contains("uri")) {
      kept["buffers"][0] = {{"uri", kOwnBuffer}, {"byteLength", chunks.binary.size()}};
    }
    return kept.dump();
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    refuse("this is not glTF: {}",
           message.substr(message.find(' ') + 1, message.find("; last read") - message.find(' ') - 1));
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
      if (path.parent_path() != folder || !std::filesystem::is_regular_file(path)) {
        refuse("the buffer {} must be a file beside this one", in_quotes(name));
      }
      bytes = read_bytes(path, bytes_left);
    }
    const std::string_view found = name == kOwnBuffer ? std::exchange(own, {}) : bytes;
    if (bytes.size() > bytes_left) refuse("the file and its buffers have over {} MiB", kMostBytes >> 20U);
    bytes_left -= bytes.size();
    out.assign(found.begin(), found.end());
  }
};

template <typename Integer>
double normalized(const unsigned char* bytes) {
  return std::max(load<Integer>(bytes) / static_cast<double>(std::numeric_limits<Integer>::max()), -1.0);
}

double component(const tinygltf::Accessor& accessor, const unsigned char* bytes) {
  switch (accessor.componentType) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return normalized<std::int8_t>(bytes);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return normalized<std::uint8_t>(bytes);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return normalized<std::int16_t>(bytes);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return normalized<std::uint16_t>(bytes);
    default:
      return load<float>(bytes);
  }
}

}  // namespace

tinygltf::Model load_gltf(const InputFile& input) {
  const std::string bytes = input.read(kMostBytes);
  if (bytes.size() > kMostBytes) refuse("the file has over {} MiB", kMostBytes >> 20U);
  const Chunks chunks = split(bytes);
  constexpr std::size_t kBytesPerByteOfJson = 100;
  checkpoint(3 * bytes.size() + kBytesPerByteOfJson * chunks.json.size());
  const std::string json = camera_json(chunks);
  Buffers buffers{
      input.bytes ? ""
                  : std::filesystem::weakly_canonical(std::filesystem::absolute(input.path).parent_path()),
      chunks.binary, kMostBytes - bytes.size()};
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

std::vector<double> read_accessor(const tinygltf::Model& model, int index, int width, std::size_t most) {
  const tinygltf::Accessor& accessor = item_at(model.accessors, index, "accessor");
  if (accessor.sparse.isSparse || accessor.bufferView < 0)
    refuse("accessor {} is sparse, which cannot be read", index);
  const int size = tinygltf::GetComponentSizeInBytes(accessor.componentType);
  const bool readable = accessor.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT ||
                        (accessor.normalized && (size == 1 || size == 2));
  if (!readable || tinygltf::GetNumComponentsInType(accessor.type) != width) {
    refuse("accessor {} must have {} floats or normalized integers to an element", index, width);
  }
  if (accessor.count == 0 || accessor.count > most) {
    refuse("accessor {} must have 1 to {} elements, not {}", index, most, accessor.count);
  }
  const tinygltf::BufferView& view = item_at(model.bufferViews, accessor.bufferView, "buffer view");
  if (view.extensions.contains("EXT_meshopt_compression"))
    refuse("accessor {} is compressed, which cannot be read", index);
  const std::vector<unsigned char>& data = item_at(model.buffers, view.buffer, "buffer").data;
  const std::size_t element = static_cast<std::size_t>(size) * width;
  const std::size_t stride = view.byteStride != 0 ? view.byteStride : element;
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset ||
      stride > data.size() || accessor.byteOffset > view.byteLength ||
      (accessor.count - 1) * stride + element > view.byteLength - accessor.byteOffset) {
    refuse("accessor {} reaches past the end of its buffer", index);
  }
  checkpoint(2 * accessor.count * width * sizeof(double));
  std::vector<double> numbers;
  numbers.reserve(accessor.count * width);
  for (std::size_t i = 0; i < accessor.count; ++i) {
    const unsigned char* bytes = &data[view.byteOffset + accessor.byteOffset + i * stride];
    for (int k = 0; k < width; ++k, bytes += size) {
      numbers.push_back(component(accessor, bytes));
      if (!std::isfinite(numbers.back())) refuse("element {} of accessor {} is not finite", i, index);
    }
  }
  return numbers;
}

}  // namespace camrail::importing
