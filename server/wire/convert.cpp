#include "camrail/wire/convert.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>

#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

// Each enum's domain values, in the order of the schema's numbers from 1.
constexpr std::array kSpaces{Space::kBlender, Space::kGltf, Space::kUnity, Space::kUnreal};
constexpr std::array kCurves{CurveKind::kCatmullRom,      CurveKind::kHermite, CurveKind::kBezier,
                             CurveKind::kQuadraticBezier, CurveKind::kNatural, CurveKind::kBspline,
                             CurveKind::kLinear};
constexpr std::array kFrames{FrameKind::kLevel, FrameKind::kRmf, FrameKind::kFrenet};
constexpr std::array kEases{Ease::kLinear, Ease::kEaseIn, Ease::kEaseOut, Ease::kEaseInOut,
                            Ease::kSmootherstep};
constexpr std::array kWarnings{Warning::Kind::kCorner, Warning::Kind::kCusp, Warning::Kind::kReversal,
                               Warning::Kind::kShortSegment};

template <typename Enum, std::size_t N>
std::optional<Enum> from_number(const std::array<Enum, N>& values, int number, const char* field) {
  if (number == 0) return std::nullopt;
  if (number < 0 || number > static_cast<int>(N)) {
    throw InvalidInput(field, fmt::format("has the unknown value {}", number));
  }
  return values[number - 1];
}

template <typename Message, typename Enum, std::size_t N>
Message to_number(const std::array<Enum, N>& values, Enum value) noexcept {
  return static_cast<Message>(std::find(values.begin(), values.end(), value) - values.begin() + 1);
}

template <typename Value>
std::optional<Value> if_set(bool set, const Value& value) {
  return set ? std::optional(value) : std::nullopt;
}

PointSpec to_point(const v1::Point& point, std::size_t index) {
  if (!point.has_position()) throw InvalidInput(fmt::format("points[{}].position", index), "is missing");
  return {.position = to_vec3(point.position()),
          .tangent = if_set(point.has_tangent(), to_vec3(point.tangent())),
          .tangent_out = if_set(point.has_tangent_out(), to_vec3(point.tangent_out())),
          .roll_deg = if_set(point.has_roll_deg(), point.roll_deg())};
}

BankSpec to_bank(const v1::Bank& bank) {
  BankSpec spec;
  if (bank.has_gain()) spec.gain = bank.gain();
  if (bank.has_max_deg()) spec.max_deg = bank.max_deg();
  if (bank.has_smoothing_s()) spec.smoothing_s = bank.smoothing_s();
  spec.speed_mps = if_set(bank.has_speed_mps(), bank.speed_mps());
  return spec;
}

TimingSpec to_timing(const v1::Timing& timing) {
  return {.speed_mps = if_set(timing.has_speed_mps(), timing.speed_mps()),
          .duration_s = if_set(timing.has_duration_s(), timing.duration_s()),
          .ease = from_number(kEases, timing.ease(), "timing.ease")};
}

}  // namespace

RailSpec to_spec(const v1::Rail& rail) {
  RailSpec spec;
  spec.space = to_space(rail.space(), spec.space);
  spec.curve = from_number(kCurves, rail.curve(), "curve").value_or(spec.curve);
  if (rail.has_alpha()) spec.alpha = rail.alpha();
  if (rail.has_tension()) spec.tension = rail.tension();
  spec.closed = rail.closed();
  spec.points.reserve(rail.points_size());
  for (const v1::Point& point : rail.points()) spec.points.push_back(to_point(point, spec.points.size()));
  spec.frame = from_number(kFrames, rail.frame(), "frame").value_or(spec.frame);
  spec.bank = to_bank(rail.bank());
  spec.timing = to_timing(rail.timing());
  return spec;
}

Space to_space(v1::Space space, Space fallback) {
  return from_number(kSpaces, space, "space").value_or(fallback);
}

Vec3 to_vec3(const v1::Vec3& vector) noexcept { return {vector.x(), vector.y(), vector.z()}; }

v1::Space to_message(Space space) noexcept { return to_number<v1::Space>(kSpaces, space); }

// Adding 0 turns -0, which a change of axes leaves behind, into 0.
void write_message(const Vec3& vector, v1::Vec3& out) {
  out.set_x(vector.x + 0.0);
  out.set_y(vector.y + 0.0);
  out.set_z(vector.z + 0.0);
}

void write_message(const Quat& quaternion, v1::Quaternion& out) {
  out.set_x(quaternion.x + 0.0);
  out.set_y(quaternion.y + 0.0);
  out.set_z(quaternion.z + 0.0);
  out.set_w(quaternion.w + 0.0);
}

void write_message(const Warning& warning, v1::Warning& out) {
  out.set_kind(to_number<v1::WarningKind>(kWarnings, warning.kind));
  out.set_distance_m(warning.distance_m);
  out.set_message(warning.message);
}

void write_message(const Pose& pose, Space space, v1::Frame& out) {
  const Pose seen = pose_in(space, pose);
  out.set_distance_m(seen.distance_m + 0.0);
  out.set_fraction(seen.fraction + 0.0);
  out.set_time_s(seen.time_s + 0.0);
  out.set_parameter(seen.parameter + 0.0);
  write_message(seen.position, *out.mutable_position());
  write_message(seen.tangent, *out.mutable_tangent());
  write_message(seen.up, *out.mutable_up());
  write_message(seen.right, *out.mutable_right());
  write_message(seen.orientation, *out.mutable_orientation());
  out.set_bank_deg(seen.bank_deg + 0.0);
  out.set_roll_deg(seen.roll_deg + 0.0);
  out.set_curvature_per_m(seen.curvature_per_m);
  out.set_speed_mps(seen.speed_mps);
  out.set_derivative_length_m(seen.derivative_length_m);
  out.set_space(to_message(space));
}

}  // namespace camrail
