// The numbers in a glTF file's buffers.

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

#include "camrail/wire/api_error.hpp"
#include "server/formats/import/gltf_model.hpp"
#include "server/formats/import/little_endian.hpp"

namespace camrail::importing {
namespace {

using ByteSpan = std::span<const unsigned char>;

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

ByteSpan part_of(ByteSpan bytes, std::size_t offset, std::size_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) refuse("reaches past the end of its buffer");
  return bytes.subspan(offset, length);
}

/// As EXT_meshopt_compression has it.
std::vector<unsigned char> decompressed(const tinygltf::Model& model, const tinygltf::Value& how,
                                        const Reading& reading) {
  constexpr std::size_t kWidest = 256;
  const auto whole = [&](const char* key) -> std::size_t {
    return how.Has(key) && how.Get(key).IsInt() ? std::max(how.Get(key).GetNumberAsInt(), 0) : 0;
  };
  const auto word = [&](const char* key) { return how.Has(key) ? how.Get(key).Get<std::string>() : "NONE"; };
  const ByteSpan packed = part_of(item_at(model.buffers, static_cast<int>(whole("buffer")), "buffer").data,
                                  whole("byteOffset"), whole("byteLength"));
  const std::size_t count = whole("count");
  const std::size_t stride = whole("byteStride");
  const std::string filter = word("filter");
  if (word("mode") != "ATTRIBUTES" || stride == 0 || stride % 4 != 0 || stride > kWidest ||
      (filter != "NONE" && filter != "EXPONENTIAL" && (filter != "QUATERNION" || stride != 8))) {
    refuse("is compressed in a way that is not for animation");
  }
  reading.count_keyed(count * stride / sizeof(double));
  std::vector<unsigned char> bytes(count * stride);
  if (meshopt_decodeVertexBuffer(bytes.data(), count, stride, packed.data(), packed.size()) != 0)
    refuse("is compressed with a newer meshopt, or damaged; export it without compression");
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

/// Calls `take` with the number and the bytes of each of `count` elements of a buffer view.
void for_each_element(const tinygltf::Model& model, int index, std::size_t offset, std::size_t count,
                      std::size_t size, const Reading& reading,
                      const std::function<void(std::size_t, const unsigned char*)>& take) {
  const tinygltf::BufferView& view = item_at(model.bufferViews, index, "buffer view");
  std::vector<unsigned char> unpacked;
  for (const auto& [name, how] : view.extensions) {
    if (name.ends_with("_meshopt_compression") && how.IsObject())
      unpacked = decompressed(model, how, reading);
  }
  const ByteSpan whole = unpacked.empty() ? part_of(item_at(model.buffers, view.buffer, "buffer").data,
                                                    view.byteOffset, view.byteLength)
                                          : unpacked;
  const std::size_t stride = view.byteStride != 0 ? std::min(view.byteStride, whole.size()) : size;
  const ByteSpan bytes = part_of(whole, offset, (count - 1) * stride + size);
  for (std::size_t i = 0; i < count; ++i) take(i, &bytes[i * stride]);
}

std::vector<std::size_t> sparse_places(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                                       const Reading& reading) {
  const auto& sparse = accessor.sparse;
  const int size = tinygltf::GetComponentSizeInBytes(sparse.indices.componentType);
  if (sparse.count < 1 || std::cmp_greater(sparse.count, accessor.count) || size < 1 || size > 4)
    refuse("has a bad count or type of sparse indices");
  std::vector<std::size_t> places(sparse.count);
  for_each_element(model, sparse.indices.bufferView, sparse.indices.byteOffset, places.size(), size, reading,
                   [&](std::size_t i, const unsigned char* bytes) {
                     std::memcpy(&places[i], bytes, size);
                     if (places[i] >= accessor.count) refuse("has a sparse index past its end");
                   });
  return places;
}

std::vector<double> numbers_of(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                               std::size_t width, const Reading& reading) {
  const std::size_t size = tinygltf::GetComponentSizeInBytes(accessor.componentType);
  const bool readable = accessor.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT ||
                        (accessor.normalized && (size == 1 || size == 2));
  if (!readable || std::cmp_not_equal(tinygltf::GetNumComponentsInType(accessor.type), width))
    refuse("must have {} floats or normalized integers to an element", width);
  if (accessor.count == 0) refuse("has no elements");
  reading.count_keyed(std::min<std::size_t>(accessor.count, std::numeric_limits<std::uint32_t>::max()) *
                      width);
  std::vector<double> numbers(accessor.count * width);
  const auto set = [&](std::size_t i, const unsigned char* bytes) {
    for (std::size_t k = 0; k < width; ++k) {
      numbers[i * width + k] = component(accessor, bytes + k * size);
      if (!std::isfinite(numbers[i * width + k])) refuse("is not finite at element {}", i);
    }
  };
  if (accessor.bufferView >= 0)
    for_each_element(model, accessor.bufferView, accessor.byteOffset, accessor.count, size * width, reading,
                     set);
  if (!accessor.sparse.isSparse) return numbers;
  const std::vector<std::size_t> places = sparse_places(model, accessor, reading);
  for_each_element(model, accessor.sparse.values.bufferView, accessor.sparse.values.byteOffset, places.size(),
                   size * width, reading,
                   [&](std::size_t i, const unsigned char* bytes) { set(places[i], bytes); });
  return numbers;
}

}  // namespace

std::vector<double> read_accessor(const tinygltf::Model& model, int index, std::size_t width,
                                  const Reading& reading) {
  const tinygltf::Accessor& accessor = item_at(model.accessors, index, "accessor");
  try {
    return numbers_of(model, accessor, width, reading);
  } catch (const InvalidInput& failure) {
    refuse("accessor {}: {}", index, failure.what());
  }
}

}  // namespace camrail::importing
