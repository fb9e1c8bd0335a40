#pragma once

#include <tiny_gltf.h>

#include <string_view>
#include <vector>

#include "server/formats/import/reading.hpp"

namespace camrail::importing {

/// Loads the nodes, cameras, animations and buffers of a glTF or GLB file, and nothing else. A channel of
/// KHR_animation_pointer has the node -1, and its pointer for a path. The frame rate and start
/// timecode that camrail writes go to `reading`.
tinygltf::Model load_gltf(std::string_view bytes, Reading& reading);

/// `items[index]`, or a refusal that calls it `kind`.
template <typename Item>
const Item& item_at(const std::vector<Item>& items, int index, std::string_view kind) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) refuse("there is no {} {}", kind, index);
  return items[index];
}

/// The finite numbers of an accessor, which may be sparse or compressed, with `width` to an element.
std::vector<double> read_accessor(const tinygltf::Model& model, int index, std::size_t width,
                                  const Reading& reading);

}  // namespace camrail::importing
