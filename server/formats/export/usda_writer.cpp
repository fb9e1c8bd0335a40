#include <fmt/core.h>

#include <algorithm>

#include "server/formats/export/frame_writer.hpp"
#include "server/formats/export/keyed_camera.hpp"

namespace camrail {
namespace {

/// In centimetres, USD's rule puts a lens in millimetres, as the programs that ignore the rule expect.
constexpr double kUsdUnitM = 0.01;

/// Letters, digits and "_", and no digit first.
std::string identifier_of(std::string name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::ranges::replace_if(
      name, [&](char c) { return !is_digit(c) && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z'); }, '_');
  return name.empty() || is_digit(name.front()) ? "_" + name : name;
}

void write_samples(const KeyedCamera& camera, std::string_view attribute, std::ostream& out,
                   const std::function<std::string(const CameraKey&)>& text_of) {
  constexpr double kCutS = 2e-6;
  out << "    " << attribute << ".timeSamples = {\n";
  camera.for_each_line_key(kCutS / camera.timecode.rate().time_s(1), [&](double frame, const CameraKey& key) {
    out << fmt::format("        {}: {},\n", static_cast<double>(camera.timecode.first_frame()) + frame,
                       text_of(key));
  });
  out << "    }\n";
}

}  // namespace

void write_usda(KeyedCamera& camera, std::ostream& out) {
  const FrameRate rate = camera.timecode.rate();
  const std::int64_t first = camera.timecode.first_frame();
  out << fmt::format(
      R"(#usda 1.0
(
{0}    defaultPrim = "{1}"
    startTimeCode = {2}
    endTimeCode = {3}
    framesPerSecond = {4}
    timeCodesPerSecond = {4}
    metersPerUnit = {5}
    upAxis = "{6}"
)

def Camera "{1}"
{{
    float2 clippingRange = ({7}, {8})
    float horizontalAperture = {9}
    float verticalAperture = {10}
    uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient"]
)",
      camera.timecode.drops_frames() ? "    customLayerData = { bool camrail_drop_frame = 1 }\n" : "",
      identifier_of(camera.name), first, first + std::ssize(camera.keys) - 1,
      1.0 * rate.numerator() / rate.denominator(), kUsdUnitM, camera.y_up ? 'Y' : 'Z',
      kNearPlaneM / kUsdUnitM, kFarPlaneM / kUsdUnitM, camera.sensor_width_mm, camera.sensor_height_mm);
  const auto write_lens = [&](const std::string& attribute, double CameraKey::*part, double unit) {
    const auto text_of = [&](const CameraKey& key) {
      return fmt::format("{}", static_cast<float>(key.*part / unit));
    };
    out << "    " << attribute << " = " << text_of(camera.keys.front()) << '\n';
    if (camera.varies(part)) write_samples(camera, attribute, out, text_of);
  };
  write_lens("float focalLength", &CameraKey::focal_length_mm, 1);
  write_lens("float focusDistance", &CameraKey::focus_distance_m, kUsdUnitM);
  write_lens("float fStop", &CameraKey::f_stop, 1);
  write_samples(camera, "double3 xformOp:translate", out, [](const CameraKey& key) {
    const Vec3 at = key.position_m / kUsdUnitM;
    return fmt::format("({}, {}, {})", at.x, at.y, at.z);
  });
  write_samples(camera, "quatd xformOp:orient", out, [](const CameraKey& key) {
    const Quat& q = key.orientation;
    return fmt::format("({}, {}, {}, {})", q.w, q.x, q.y, q.z);
  });
  out << "}\n";
}

}  // namespace camrail
