#include "camrail/wire/nudge_convert.hpp"

#include <cmath>
#include <string>

#include "camrail/playback/checks.hpp"
#include "camrail/rail/validate.hpp"
#include "camrail/wire/convert.hpp"

namespace camrail {
namespace {

/// A plain number of the schema's `Nudge`.
struct NudgeField {
  const char* name;
  std::size_t part;
  /// The value that changes nothing.
  double neutral;
  double least;
  double most;
};

constexpr double kMostNudgeDeg = 3600;
constexpr double kMostNudgeM = 10'000;
constexpr auto kNudgeFields = std::to_array<NudgeField>({
    {"pan_deg", nudge_part::kPan, 0, -kMostNudgeDeg, kMostNudgeDeg},
    {"tilt_deg", nudge_part::kTilt, 0, -kMostNudgeDeg, kMostNudgeDeg},
    {"roll_deg", nudge_part::kRoll, 0, -kMostNudgeDeg, kMostNudgeDeg},
    {"offset_x_m", nudge_part::kOffset, 0, -kMostNudgeM, kMostNudgeM},
    {"offset_y_m", nudge_part::kOffset + 1, 0, -kMostNudgeM, kMostNudgeM},
    {"offset_z_m", nudge_part::kOffset + 2, 0, -kMostNudgeM, kMostNudgeM},
    {"zoom", nudge_part::kZoom, 1, 0.01, 100},
    {"look_at_share", nudge_part::kLookShare, 0, 0, 1},
});

const google::protobuf::FieldDescriptor* descriptor_of(const NudgeField& field) {
  return v1::Nudge::descriptor()->FindFieldByName(field.name);
}

}  // namespace

Nudge to_nudge(const v1::NudgeRequest& request, Space space) {
  constexpr double kUsualGlideS = 0.25;
  constexpr double kLongestGlideS = 60;
  const double glide_s = request.has_glide_s() ? request.glide_s() : kUsualGlideS;
  check_range(glide_s, 0, kLongestGlideS, "glide_s");
  const std::int64_t glide_ns = std::llround(glide_s * 1e9);
  const v1::Nudge& asked = request.nudge();
  Nudge nudge;
  for (const NudgeField& field : kNudgeFields) {
    if (request.clear()) nudge.parts[field.part] = {0, glide_ns};
    if (!v1::Nudge::GetReflection()->HasField(asked, descriptor_of(field))) continue;
    const double value = v1::Nudge::GetReflection()->GetDouble(asked, descriptor_of(field));
    check_range(value, field.least, field.most, std::string("nudge.") + field.name);
    nudge.parts[field.part] = {value - field.neutral, glide_ns};
  }
  if (!asked.has_look_at()) return nudge;
  const Vec3 typed = to_vec3(asked.look_at());
  const double reach = kMaxCoordinateM * units_per_metre(space);
  for (int axis = 0; axis < 3; ++axis) {
    check_range(typed[axis], -reach, reach, std::string("nudge.look_at.") + "xyz"[axis]);
    nudge.parts[nudge_part::kLookAt + axis] = {position_from(space, typed)[axis], glide_ns};
  }
  if (!asked.has_look_at_share()) nudge.parts[nudge_part::kLookShare] = {1, glide_ns};
  return nudge;
}

std::optional<v1::Nudge> targets_of(const Hand& hand, Space space) {
  std::optional<v1::Nudge> targets;
  for (const NudgeField& field : kNudgeFields) {
    if (hand[field.part].to == 0) continue;
    if (!targets) targets.emplace();
    v1::Nudge::GetReflection()->SetDouble(&*targets, descriptor_of(field),
                                          hand[field.part].to + field.neutral);
  }
  if (targets && targets->has_look_at_share()) {
    const Glide* point = &hand[nudge_part::kLookAt];
    write_message(position_in(space, {point[0].to, point[1].to, point[2].to}), *targets->mutable_look_at());
  }
  return targets;
}

void write_hand(const Hand& hand, google::protobuf::RepeatedPtrField<v1::Glide>& out) {
  for (std::size_t part = 0; part < hand.size(); ++part) {
    const Glide& glide = hand[part];
    if (glide.glide_ns == 0 && glide.to == 0) continue;
    v1::Glide& written = *out.Add();
    written.set_part(part);
    written.set_start_ns(glide.start_ns);
    written.set_glide_ns(glide.glide_ns);
    written.set_from(glide.from);
    written.set_speed(glide.speed);
    written.set_to(glide.to);
  }
}

}  // namespace camrail
