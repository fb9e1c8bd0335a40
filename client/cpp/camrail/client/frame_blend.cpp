#include "camrail/client/frame_blend.hpp"

#include <google/protobuf/descriptor.h>

#include <cmath>
#include <glm/ext/quaternion_common.hpp>

#include "camrail/wire/convert.hpp"

namespace camrail {
namespace {

namespace pb = google::protobuf;

/// Every double of `message` and of the messages within it.
void mix_numbers(const pb::Message& next, double share, pb::Message& message) {
  const pb::Reflection& reflection = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const pb::FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (field->is_repeated()) continue;
    if (field->has_presence() && !(reflection.HasField(message, field) && reflection.HasField(next, field))) {
      continue;
    }
    if (field->message_type() != nullptr) {
      mix_numbers(reflection.GetMessage(next, field), share, *reflection.MutableMessage(&message, field));
    } else if (field->type() == pb::FieldDescriptor::TYPE_DOUBLE) {
      reflection.SetDouble(
          &message, field,
          std::lerp(reflection.GetDouble(message, field), reflection.GetDouble(next, field), share));
    }
  }
}

/// Where the rail reverses the mix may have no direction, and then the one from before stays.
void restore_length(const v1::Vec3& before, v1::Vec3& mixed) {
  constexpr double kMinLength = 1e-3;
  const double length = glm::length(to_vec3(mixed));
  write_message(length > kMinLength ? to_vec3(mixed) / length : to_vec3(before), mixed);
}

Quat orientation_of(const v1::Frame& frame) {
  const v1::Quaternion& turn = frame.orientation();
  return {turn.w(), turn.x(), turn.y(), turn.z()};
}

}  // namespace

void blend_toward(const v1::Frame& next, double share, v1::Frame& frame) {
  if (share == 0 || next.cut() != frame.cut()) return;
  const v1::Frame before = frame;
  mix_numbers(next, share, frame);
  restore_length(before.tangent(), *frame.mutable_tangent());
  restore_length(before.up(), *frame.mutable_up());
  restore_length(before.right(), *frame.mutable_right());
  write_message(glm::slerp(orientation_of(before), orientation_of(next), share),
                *frame.mutable_orientation());
  if (std::abs(next.fraction() - before.fraction()) > 0.5) {
    frame.set_distance_m(before.distance_m());
    frame.set_fraction(before.fraction());
    frame.set_time_s(before.time_s());
    frame.set_parameter(before.parameter());
  }
}

}  // namespace camrail
