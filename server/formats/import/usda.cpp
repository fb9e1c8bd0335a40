// Fills a scene from the prims of one layer of USD text.

#include <algorithm>
#include <cmath>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/formats/import/frame_grid.hpp"
#include "server/formats/import/scene.hpp"
#include "server/formats/import/usda_layer.hpp"

namespace camrail::importing {
namespace {

constexpr std::string_view kFlatten = "flatten it first with `usdcat --flatten FILE -o flat.usda`";
constexpr std::size_t kMostOperations = 64;

std::string_view field_of(const UsdFields& fields, std::string_view name) {
  const auto found = fields.find(name);
  return found != fields.end() ? found->second : std::string_view();
}

class UsdaReader {
 public:
  UsdaReader(const UsdaLayer& layer, Reading& reading) : layer_(layer), reading_(reading) {
    if (!layer.strings(field_of(layer.metadata(), "subLayers")).empty())
      layer.refuse_at(field_of(layer.metadata(), "subLayers"),
                      fmt::format("the camera may depend on these subLayers; {}", kFlatten));
    const auto exact = [](double per_second) {
      const std::optional<FrameRate> rate = rate_near(per_second);
      return rate ? 1.0 * rate->numerator() / rate->denominator() : per_second;
    };
    codes_per_second_ = exact(setting("timeCodesPerSecond", setting("framesPerSecond", 24)));
    if (!reading.rate) {
      reading.rate = rate_near(setting("framesPerSecond", codes_per_second_));
      const bool asked =
          field_of(layer.metadata(), "customLayerData").find("camrail_drop_frame") != std::string::npos;
      reading.drop_frame = asked && (reading.rate == rate_near(29.97) || reading.rate == rate_near(59.94));
    }
    scene_.unit_m = setting("metersPerUnit", 0.01);
    if (field_of(layer.metadata(), "metersPerUnit").empty() && !reading.options.unit_m)
      reading.note("assumed centimetres, as USD does (--file-unit)");
    if (field_of(layer.metadata(), "upAxis").find('Z') != std::string::npos) scene_.space = Space::kBlender;
    scene_.transform = [this](int node) { return transform(node); };
    scene_.optics = [this](int node) { return optics(node); };
    for (const UsdPrim& prim : layer.prims()) add_node(prim);
    if (std::ranges::any_of(scene_.nodes, &SceneNode::is_camera) || !reading.options.object.empty()) return;
    for (const UsdPrim& prim : layer.prims()) check_arcs(prim, "there is no camera here, but");
  }

  const Scene& scene() const { return scene_; }

 private:
  double setting(std::string_view name, double usual) const {
    const std::string_view text = field_of(layer_.metadata(), name);
    const double value = layer_.numbers(text, 1).value_or(Numbers{usual})[0];
    if (value <= 0) layer_.refuse_at(text, fmt::format("{} must be positive", name));
    return value;
  }

  void add_node(const UsdPrim& prim) {
    // Paths would otherwise take memory as the square of the file's size.
    constexpr std::size_t kLongestPath = 1024;
    const bool has_samples = std::ranges::any_of(prim.attributes, [](const auto& entry) {
      return (entry.first.ends_with(".timeSamples") && std::ranges::count(entry.second, ':') > 1) ||
             entry.first.ends_with(".spline");
    });
    SceneNode node{.name = prim.parent < 0 ? "" : scene_.nodes[prim.parent].name,
                   .parent = prim.parent,
                   .is_camera = !prim.is_hidden && prim.type == "Camera",
                   .is_keyed = !prim.is_hidden && has_samples};
    node.name.append("/").append(prim.name);
    if (node.name.size() > kLongestPath)
      layer_.refuse_at(prim.name, fmt::format("a path has over {} bytes", kLongestPath));
    checkpoint(2 * node.name.size());
    scene_.nodes.push_back(std::move(node));
  }

  void check_arcs(const UsdPrim& prim, std::string_view why) const {
    if (prim.arc.empty()) return;
    layer_.refuse_at(prim.arc, fmt::format("{} {} takes opinions from elsewhere by its {}; {}", why,
                                           in_quotes(prim.name), prim.arc, kFlatten));
  }

  /// `width` numbers, from `first` on. Nothing if the prim does not give it.
  std::optional<Property> attribute(const UsdPrim& prim, std::string_view name, std::size_t width,
                                    Numbers usual = {}, std::size_t first = 0) const {
    const std::string sampled = std::string(name) + ".timeSamples";
    const std::string_view spline = field_of(prim.attributes, std::string(name) + ".spline");
    if (!spline.empty()) layer_.refuse_at(spline, "a spline is not read; export time samples");
    if (!prim.attributes.contains(name) && !prim.attributes.contains(sampled)) return std::nullopt;
    Property property{usual};
    if (const auto given = layer_.numbers(field_of(prim.attributes, name), width))
      std::copy_n(given->begin(), width, &property.still[first]);
    const std::string_view samples = field_of(prim.attributes, sampled);
    if (samples.empty()) return property;
    Track track = layer_.samples(samples, width, reading_);
    track.first = first;
    for (double& time_s : track.times_s) time_s /= codes_per_second_;
    try {
      track.settle();
    } catch (const InvalidInput& failure) {
      layer_.refuse_at(samples, failure.what());
    }
    property.add(std::move(track));
    return property;
  }

  Operation operation(const UsdPrim& prim, std::string_view name) const {
    using enum Operation::Kind;
    constexpr std::string_view kInvert = "!invert!";
    Operation made{.inverse = name.starts_with(kInvert)};
    if (made.inverse) name.remove_prefix(kInvert.size());
    std::string_view type = name.substr(name.find(':') + 1);
    type = type.substr(0, type.find(':'));
    const std::string_view verb = type.substr(0, type.find_first_of("XYZ"));
    const std::string_view axes = type.substr(verb.size());
    const bool is_order = verb == "rotate" && std::ranges::is_permutation(axes, std::string_view("XYZ"));
    const std::size_t first = axes.size() == 1 ? axes.front() - 'X' : 0;
    const std::size_t width = axes.size() == 1 ? 1 : 3;
    std::optional<Property> value;
    if (type == "transform") {
      made.kind = kMatrix;
      value = attribute(prim, name, Numbers().size(), {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    } else if (type == "orient") {
      made.kind = kQuaternion;
      value = attribute(prim, name, 4, {1});
      if (value) put_real_part_last(*value);
    } else if (is_order || (verb == "rotate" && width == 1)) {
      made.kind = kEuler;
      made.order = axes;
      value = attribute(prim, name, width, {}, first);
    } else if ((verb == "translate" || verb == "scale") && axes.size() <= 1) {
      made.kind = verb == "scale" ? kScale : kTranslate;
      value = attribute(prim, name, width, verb == "scale" ? Numbers{1, 1, 1} : Numbers{}, first);
    } else {
      layer_.refuse_at(name, in_quotes(name) + " is no operation that USD has");
    }
    if (!value) layer_.refuse_at(name, fmt::format("{} is not in this layer; {}", in_quotes(name), kFlatten));
    made.value = std::move(*value);
    return made;
  }

  static void put_real_part_last(Property& quaternion) {
    const auto turn = [](double* four) { std::rotate(four, four + 1, four + 4); };
    turn(quaternion.still.data());
    for (Track& track : quaternion.tracks) {
      track.is_rotation = true;
      for (std::size_t i = 0; i < track.values.size(); i += 4) turn(&track.values[i]);
    }
  }

  Transform transform(int node) const {
    const UsdPrim& prim = layer_.prims()[node];
    check_arcs(prim, "the camera is not whole here, as");
    Transform made;
    for (const std::string_view name : layer_.strings(field_of(prim.attributes, "xformOpOrder"))) {
      if (made.operations.size() == kMostOperations)
        layer_.refuse_at(name, fmt::format("a prim has over {} operations", kMostOperations));
      if (name == "!resetXformStack!") {
        made = {.ignores_parent = true};
      } else {
        made.operations.push_back(operation(prim, name));
      }
    }
    return made;
  }

  Optics optics(int node) const {
    const UsdPrim& prim = layer_.prims()[node];
    if (field_of(prim.attributes, "projection").find("orthographic") != std::string::npos) {
      reading_.note("the camera is not a perspective one, so its lens is left out");
      return {};
    }
    const auto number = [&](std::string_view name, double usual) {
      return attribute(prim, name, 1, {usual}).value_or(Property{{usual}});
    };
    // A lens is in tenths of the scene's unit.
    Optics made{.zoom = number("focalLength", 50),
                .zoom_unit = 100 * scene_.unit_m,
                .width = number("horizontalAperture", 20.955),
                .focus = number("focusDistance", 0),
                .f_stop = number("fStop", 0)};
    const double width = made.width->at(-HUGE_VAL)[0];
    const auto is_a_sensor = [](double width_mm) { return width_mm >= 1 && width_mm <= 200; };
    if (is_a_sensor(width) && !is_a_sensor(width * made.zoom_unit)) {
      reading_.note(
          "assumed that the lens is in millimetres, as by USD's rule the sensor would be {:g} mm wide",
          width * made.zoom_unit);
      made.zoom_unit = 1;
    }
    reading_.spec.lens.sensor_width_mm = width * made.zoom_unit;
    reading_.spec.lens.sensor_height_mm =
        number("verticalAperture", 15.2908).at(-HUGE_VAL)[0] * made.zoom_unit;
    if (number("horizontalApertureOffset", 0).at(0)[0] != 0 ||
        number("verticalApertureOffset", 0).at(0)[0] != 0)
      reading_.note("warning: the camera's aperture offset is left out");
    return made;
  }

  const UsdaLayer& layer_;
  Reading& reading_;
  double codes_per_second_ = 0;
  Scene scene_;
};

}  // namespace

void read_usda(std::string_view text, Reading& reading) {
  const UsdaLayer layer(text);
  const UsdaReader reader(layer, reading);
  read_scene(reader.scene(), reading);
}

}  // namespace camrail::importing
