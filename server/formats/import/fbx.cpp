// Fills a scene from an FBX file's models and cameras.

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "camrail/wire/api_error.hpp"
#include "server/formats/fbx_facts.hpp"
#include "server/formats/import/fbx_document.hpp"
#include "server/formats/import/scene.hpp"

namespace camrail::importing {
namespace {

const FbxObject* camera_attribute(const FbxObject& model) {
  for (const FbxObject::Link& link : model.sources) {
    if (link.object->is("NodeAttribute") && link.object->kind == "Camera") return link.object;
  }
  return nullptr;
}

Transform fbx_transform(const FbxDocument& document, const FbxObject& model, Reading& reading) {
  using enum Operation::Kind;
  const bool constrained = std::ranges::any_of(model.owners, [&](const FbxObject* owner) {
    return owner->is("Constraint") && std::ranges::any_of(owner->sources, [&](const FbxObject::Link& link) {
             return link.object == &model && link.property.starts_with("Constrained");
           });
  });
  if (constrained)
    reading.note("warning: a constraint on {} is left out; export with the animation baked",
                 in_quotes(model.name));
  if (document.is_left_still(model)) {
    reading.note(
        "warning: {} moves only in other animations, so it stands still; Blender exports all objects as one "
        "with All Actions and NLA Strips off",
        in_quotes(model.name));
  }

  Transform transform;
  const auto add = [&](Operation::Kind kind, std::string_view name, bool inverse = false) {
    const Numbers usual = kind == kScale ? Numbers{1, 1, 1} : Numbers{};
    Property value = document.property(model, name, usual);
    const bool matters = name == "Lcl Rotation" || value.still != usual || !value.tracks.empty();
    if (matters) transform.operations.push_back({kind, std::move(value), inverse});
  };
  // Without it, the order and the turns before and after are switched off.
  const bool active = document.still(model, "RotationActive")[0] != 0;
  const double order = active ? document.still(model, "RotationOrder")[0] : 0;
  add(kTranslate, "Lcl Translation");
  add(kTranslate, "RotationOffset");
  add(kTranslate, "RotationPivot");
  if (active) add(kEuler, "PreRotation");
  add(kEuler, "Lcl Rotation");
  if (order > 0 && order < fbx::kRotationOrders.size())
    transform.operations.back().order = fbx::kRotationOrders[static_cast<std::size_t>(order)];
  if (active) add(kEuler, "PostRotation", true);
  add(kTranslate, "RotationPivot", true);
  add(kTranslate, "ScalingOffset");
  add(kTranslate, "ScalingPivot");
  add(kScale, "Lcl Scaling");
  add(kTranslate, "ScalingPivot", true);
  const double inheritance = document.still(model, "InheritType")[0];
  if (inheritance == 0) transform.scaling = Transform::Scaling::kOwnAxes;
  if (inheritance == 2) transform.scaling = Transform::Scaling::kPositionOnly;
  return transform;
}

/// A file holds a focal length and fields of view side by side, and only one of them need be up to date.
void choose_zoom(const FbxDocument& document, const FbxObject& camera, Optics& optics) {
  constexpr double kBothFields = 0;
  constexpr double kVertical = 2;
  constexpr double kFocalLength = 3;
  const double mode = document.still(camera, "ApertureMode", {kVertical})[0];
  const char* field = mode == kBothFields ? "FieldOfViewX" : "FieldOfView";
  const bool by_field =
      !document.is_keyed(camera, "FocalLength") &&
      (mode == kFocalLength ? document.is_keyed(camera, field) : document.gives(camera, field));
  optics.zoom = document.property(camera, by_field ? field : "FocalLength", {34.8932762167263});
  if (!by_field) return;
  optics.kind = mode == kVertical ? Optics::Zoom::kVerticalField : Optics::Zoom::kHorizontalField;
  optics.zoom_unit = glm::radians(1.0);
}

Optics fbx_optics(const FbxDocument& document, const FbxObject& camera, Reading& reading) {
  Optics optics{.roll = document.property(camera, "Roll")};
  if (document.still(camera, "CameraProjectionType")[0] != 0) {
    reading.note("the camera is not a perspective one, so its lens is left out");
    return optics;
  }
  // To a micrometre, as Maya's 36 mm is 1.41732 inches.
  const auto in_mm = [](double inches) { return std::round(inches * fbx::kInchMm * 1000) / 1000; };
  optics.width = document.property(camera, "FilmWidth", {0.816});
  Lens& lens = reading.spec.lens;
  lens.sensor_width_mm =
      in_mm(optics.width->at(-HUGE_VAL)[0] * document.still(camera, "FilmSqueezeRatio", {1})[0]);
  lens.sensor_height_mm = in_mm(document.property(camera, "FilmHeight", {0.612}).at(-HUGE_VAL)[0]);
  choose_zoom(document, camera, optics);
  if (document.gives(camera, "FocusDistance")) {
    optics.focus = document.property(camera, "FocusDistance");
    // Blender's is in thousandths of the file's unit.
    if (document.is_from_blender()) optics.focus_unit = 1e-3;
  }
  if (document.gives(camera, "FStop")) optics.f_stop = document.property(camera, "FStop");
  if (document.still(camera, "FilmOffsetX")[0] != 0 || document.still(camera, "FilmOffsetY")[0] != 0)
    reading.note("warning: the camera's film offset is left out");
  return optics;
}

/// A file with Z up gives a rail in Blender's space, and any other one in glTF's.
void set_axes(const FbxDocument& document, Scene& scene) {
  const auto axis = [&](const std::string& name, int usual) {
    const double index = document.setting(name, usual);
    if (index != 0 && index != 1 && index != 2) refuse("{} is {}, and not 0, 1 or 2", name, index);
    Vec3 direction(0);
    direction[static_cast<int>(index)] = document.setting(name + "Sign", 1) < 0 ? -1 : 1;
    return direction;
  };
  const Vec3 right = axis("CoordAxis", 0);
  const Vec3 up = axis("UpAxis", 1);
  const Vec3 front = axis("FrontAxis", 2);
  scene.space = up.z != 0 ? Space::kBlender : Space::kGltf;
  scene.axes = glm::transpose(up.z != 0 ? glm::dmat3(right, -front, up) : glm::dmat3(right, up, front));
  if (glm::determinant(scene.axes) == 0) refuse("UpAxis, FrontAxis and CoordAxis must all differ");
  scene.unit_m = document.setting("UnitScaleFactor", 1) / 100;
  if (scene.unit_m <= 0) refuse("UnitScaleFactor must be positive");
}

}  // namespace

void read_fbx(std::string_view bytes, Reading& reading) {
  const FbxDocument document(bytes, reading);
  const std::vector<const FbxObject*>& models = document.models();
  Scene scene{.nodes = std::vector<SceneNode>(models.size()), .camera_forward = {1, 0, 0}};
  set_axes(document, scene);
  scene.transform = [&](int node) { return fbx_transform(document, *models[node], reading); };
  scene.optics = [&](int node) { return fbx_optics(document, *camera_attribute(*models[node]), reading); };
  for (const FbxObject* model : models) {
    SceneNode& node = scene.nodes[model->node];
    const FbxObject* camera = camera_attribute(*model);
    node.name = model->name;
    node.is_camera = camera != nullptr;
    node.is_keyed = document.is_keyed(*model) || (camera != nullptr && document.is_keyed(*camera));
    for (const auto& [source, property] : model->sources) {
      if (source->node < 0) continue;
      if (property.empty()) scene.nodes[source->node].parent = model->node;
      if (property == "LookAtProperty") node.target = source->node;
      if (property == "UpVectorProperty") node.up_target = source->node;
    }
  }
  read_scene(scene, reading);
}

}  // namespace camrail::importing
