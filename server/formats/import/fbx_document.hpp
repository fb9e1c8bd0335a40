#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/formats/import/fbx_record.hpp"
#include "server/formats/import/track.hpp"

namespace camrail::importing {

struct FbxObject {
  /// Named for its class, such as "Model".
  FbxRecord record;
  std::string name;
  /// Such as "Camera".
  std::string_view kind;

  /// Another object that is connected to this one, or to a property of it.
  struct Link {
    const FbxObject* object;
    std::string_view property;
  };
  std::vector<Link> sources{};
  std::vector<const FbxObject*> owners{};
  /// Its place among the models, if it is one.
  int node = -1;

  bool is(std::string_view type) const { return record.name() == type; }
};

/// The objects of an FBX 7 file that a camera may need, with their connections and animated properties.
class FbxDocument {
 public:
  /// Takes the animation that the options choose, and gives `reading` the frame rate.
  FbxDocument(std::string_view bytes, Reading& reading);
  FbxDocument(const FbxDocument&) = delete;
  FbxDocument& operator=(const FbxDocument&) = delete;

  const std::vector<const FbxObject*>& models() const noexcept { return models_; }
  bool is_from_blender() const noexcept { return from_blender_; }

  /// One of GlobalSettings.
  double setting(std::string_view name, double usual) const;

  /// Whether the object itself gives that property, or animates it.
  bool gives(const FbxObject& object, std::string_view name) const;

  /// Whether that property has keys; with no name, whether any has.
  bool is_keyed(const FbxObject& object, std::string_view name = {}) const;

  /// Whether it has keys, but only in animations that were not chosen.
  bool is_left_still(const FbxObject& object) const;

  /// The object's own value, or else its class's, or else `usual`.
  Numbers still(const FbxObject& object, std::string_view name, const Numbers& usual = {}) const;

  /// The same with its keys.
  Property property(const FbxObject& object, std::string_view name, const Numbers& usual = {}) const;

 private:
  void read_header(const FbxRecord& header);
  void read_templates(const FbxRecord& definitions);
  void read_objects(const FbxRecord& objects);
  void connect(const FbxRecord& connections);
  void choose_rate();
  /// The chosen stack that plays this curve node; null if there is none, or it has no curve.
  const FbxObject* stack_of(const FbxObject& curve_node) const;

  Reading& reading_;
  std::optional<FbxRecord> settings_;
  /// By the name of the SDK's class, such as "FbxNode".
  std::map<std::string_view, FbxRecord> templates_;
  std::map<std::int64_t, FbxObject> objects_;
  std::vector<const FbxObject*> models_;
  std::vector<const FbxObject*> stacks_;
  const FbxObject* chosen_stack_ = nullptr;
  double ticks_per_second_ = 0;
  bool from_blender_ = false;
};

}  // namespace camrail::importing
