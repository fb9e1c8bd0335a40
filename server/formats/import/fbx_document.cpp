#include "server/formats/import/fbx_document.hpp"

#include <algorithm>
#include <cmath>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/formats/fbx_facts.hpp"
#include "server/formats/import/fbx_curve.hpp"
#include "server/formats/import/frame_grid.hpp"
#include "server/formats/import/scene.hpp"

namespace camrail::importing {
namespace {

/// The last property of that name. Its numbers follow its name, two types and its flags.
std::optional<Numbers> own_value(const FbxRecord& owner, std::string_view name) {
  std::optional<Numbers> found;
  owner.child("Properties70").for_each_child([&](const FbxRecord& property) {
    const auto values = property.values();
    if (values[0].text != name) return;
    found = {values[4].number, values[5].number, values[6].number};
    if (!std::isfinite(values[4].number + values[5].number + values[6].number))
      property.refuse_here(fmt::format("gives {} a value that is not a finite number", name));
  });
  return found;
}

/// Binary has "name", two odd bytes and "Class"; text has "Class::name".
std::string bare_name(std::string_view full, bool is_text) {
  if (!is_text) return std::string(full.substr(0, full.find('\0')));
  const std::size_t colons = full.find("::");
  return std::string(colons == std::string_view::npos ? full : full.substr(colons + 2));
}

}  // namespace

FbxDocument::FbxDocument(std::string_view bytes, Reading& reading) : reading_(reading) {
  const FbxRecord file(bytes);
  std::map<std::string_view, FbxRecord> sections;
  file.for_each_child([&](const FbxRecord& section) {
    checkpoint(2 * sizeof section);
    sections.emplace(section.name(), section);
    // Before the rest is parsed, as older text has another grammar.
    if (section.name() == "FBXHeaderExtension") read_header(section);
  });
  for (const char* needed : {"FBXHeaderExtension", "Objects", "Connections"}) {
    if (!sections.contains(needed))
      refuse("there is no section {}, so this is not FBX or is cut short", needed);
  }
  if (sections.contains("GlobalSettings")) settings_ = sections.at("GlobalSettings");
  if (sections.contains("Definitions")) read_templates(sections.at("Definitions"));
  read_objects(sections.at("Objects"));
  connect(sections.at("Connections"));
  choose_rate();
  if (reading.options.animation.empty()) return;
  std::vector<std::string> names;
  names.reserve(stacks_.size());
  for (const FbxObject* stack : stacks_) names.push_back(stack->name);
  chosen_stack_ = stacks_[find_named(names, reading.options.animation, "animation")];
}

void FbxDocument::read_header(const FbxRecord& header) {
  constexpr double kNewTicksPerSecond = 141'120'000;
  constexpr std::int64_t kOldTicks = 127;
  const std::int64_t version = header.child("FBXVersion").values()[0].whole;
  if (version / 1000 != 7)
    refuse("this is FBX {}, and only version 7 is read; export it as FBX 2011 or later", version);
  const FbxValue ticks = header.child("OtherFlags").child("TCDefinition").values()[0];
  const bool says = header.child("FBXHeaderVersion").values()[0].whole >= 1004 &&
                    header.child("OtherFlags").child("TCDefinition").name() == "TCDefinition";
  ticks_per_second_ = says && ticks.whole != kOldTicks ? kNewTicksPerSecond : fbx::kTicksPerSecond;
  from_blender_ = header.child("Creator").values()[0].text.starts_with("Blender");
}

void FbxDocument::read_templates(const FbxRecord& definitions) {
  definitions.for_each_child([&](const FbxRecord& type) {
    type.for_each_child([&](const FbxRecord& part) {
      const std::string_view name = part.name() == "PropertyTemplate" ? part.values()[0].text : "";
      if (name.ends_with("FbxNode")) templates_.emplace("Model", part);
      if (name.ends_with("FbxCamera")) templates_.emplace("NodeAttribute", part);
    });
  });
}

void FbxDocument::read_objects(const FbxRecord& objects) {
  objects.for_each_child([&](const FbxRecord& record) {
    if (!record.name().starts_with("Animation") &&
        !is_listed(record.name(), "Model NodeAttribute Constraint"))
      return;
    const auto values = record.values();
    checkpoint(4 * sizeof(FbxObject) + 2 * values[1].text.size());
    const auto [entry, is_new] = objects_.emplace(
        values[0].whole, FbxObject{record, bare_name(values[1].text, record.is_text()), values[2].text});
    FbxObject& object = entry->second;
    if (!is_new) record.refuse_here(fmt::format("has the id {}, as another object does", entry->first));
    if (object.is("AnimationStack")) stacks_.push_back(&object);
    if (!object.is("Model")) return;
    object.node = static_cast<int>(models_.size());
    models_.push_back(&object);
  });
}

void FbxDocument::connect(const FbxRecord& connections) {
  connections.for_each_child([&](const FbxRecord& connection) {
    const auto values = connection.values();
    const auto source = objects_.find(values[1].whole);
    const auto owner = objects_.find(values[2].whole);
    if (!values[0].text.starts_with('O') || source == objects_.end() || owner == objects_.end()) return;
    checkpoint(4 * sizeof(FbxObject::Link));
    owner->second.sources.push_back({&source->second, values[3].text});
    source->second.owners.push_back(&owner->second);
  });
}

void FbxDocument::choose_rate() {
  if (reading_.rate) return;
  const double mode = setting("TimeMode", 0);
  if (mode < 0 || mode >= fbx::kTimeModes.size()) return;
  reading_.rate = rate_near(mode == fbx::kCustomMode ? setting("CustomFrameRate", 0)
                                                     : fbx::kTimeModes[static_cast<std::size_t>(mode)]);
  reading_.drop_frame = mode == fbx::kDropFrameMode;
}

double FbxDocument::setting(std::string_view name, double usual) const {
  return settings_ ? own_value(*settings_, name).value_or(Numbers{usual})[0] : usual;
}

const FbxObject* FbxDocument::stack_of(const FbxObject& curve_node) const {
  if (!curve_node.is("AnimationCurveNode") || curve_node.sources.empty()) return nullptr;
  const auto layer = std::ranges::find_if(curve_node.owners,
                                          [](const FbxObject* owner) { return owner->is("AnimationLayer"); });
  if (layer == curve_node.owners.end() || (*layer)->owners.empty()) return nullptr;
  const FbxObject* stack = (*layer)->owners.front();
  return chosen_stack_ == nullptr || stack == chosen_stack_ ? stack : nullptr;
}

bool FbxDocument::gives(const FbxObject& object, std::string_view name) const {
  return own_value(object.record, name) || is_keyed(object, name);
}

bool FbxDocument::is_keyed(const FbxObject& object, std::string_view name) const {
  return std::ranges::any_of(object.sources, [&](const FbxObject::Link& link) {
    return (name.empty() || link.property == name) && stack_of(*link.object) != nullptr;
  });
}

bool FbxDocument::is_left_still(const FbxObject& object) const {
  return chosen_stack_ != nullptr && !is_keyed(object) &&
         std::ranges::any_of(object.sources, [](const FbxObject::Link& link) {
           return link.object->is("AnimationCurveNode") && !link.object->sources.empty();
         });
}

Numbers FbxDocument::still(const FbxObject& object, std::string_view name, const Numbers& usual) const {
  if (const auto own = own_value(object.record, name)) return *own;
  const auto shared = templates_.find(object.record.name());
  return shared == templates_.end() ? usual : own_value(shared->second, name).value_or(usual);
}

Property FbxDocument::property(const FbxObject& object, std::string_view name, const Numbers& usual) const {
  Property property{still(object, name, usual)};
  const FbxObject* driver = nullptr;
  std::vector<std::string> stacks;
  for (const FbxObject::Link& link : object.sources) {
    const FbxObject* stack = link.property == name ? stack_of(*link.object) : nullptr;
    if (stack == nullptr || link.object == driver) continue;
    if (driver != nullptr && stack == stack_of(*driver))
      refuse("several layers animate {} of {}; merge or bake them before exporting", name,
             in_quotes(object.name));
    stacks.push_back(stack->name);
    driver = link.object;
  }
  if (stacks.size() > 1) {
    refuse("several animations drive {} of {}: {}; choose one with --animation", name, in_quotes(object.name),
           list_names(stacks));
  }
  if (driver == nullptr) return property;
  constexpr std::array<std::string_view, 3> kChannels{"d|X", "d|Y", "d|Z"};
  for (std::size_t i = 0; i < kChannels.size(); ++i) {
    if (const auto value = own_value(driver->record, kChannels[i])) property.still[i] = value->front();
  }
  for (const FbxObject::Link& link : driver->sources) {
    if (!link.object->is("AnimationCurve") || property.tracks.size() == kChannels.size()) continue;
    Track track = read_fbx_curve(link.object->record, ticks_per_second_, reading_);
    // A single number's channel has the property's name.
    track.first = (std::ranges::find(kChannels, link.property) - kChannels.begin()) % kChannels.size();
    property.add(std::move(track));
  }
  return property;
}

}  // namespace camrail::importing
