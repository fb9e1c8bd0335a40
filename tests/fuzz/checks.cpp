#include "tests/fuzz/checks.hpp"

#include <google/protobuf/stubs/common.h>

#include <cmath>
#include <vector>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/sampling.hpp"

namespace camrail::fuzz {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

/// `index` is that of a list's entry, or -1.
void check_value(const Message& message, const FieldDescriptor& field, int index) {
  const auto& access = *message.GetReflection();
  if (field.type() == FieldDescriptor::TYPE_MESSAGE) {
    check_message(index < 0 ? access.GetMessage(message, &field)
                            : access.GetRepeatedMessage(message, &field, index));
  } else if (field.type() == FieldDescriptor::TYPE_DOUBLE) {
    const double value =
        index < 0 ? access.GetDouble(message, &field) : access.GetRepeatedDouble(message, &field, index);
    if (!std::isfinite(value)) throw Finding(field.full_name() + " is not finite");
  } else if (field.type() == FieldDescriptor::TYPE_STRING) {
    const std::string text =
        index < 0 ? access.GetString(message, &field) : access.GetRepeatedString(message, &field, index);
    if (!google::protobuf::internal::IsStructurallyValidUTF8(text.data(), static_cast<int>(text.size())))
      throw Finding(field.full_name() + " is not UTF-8: " + text);
  }
}

void check_frame(const BakedRail& baked, const v1::Playhead& playhead, v1::Space space) {
  v1::Frame frame;
  sample(baked, playhead, space, frame);
  check_message(frame);
  const v1::Quaternion& turn = frame.orientation();
  const double size = std::hypot(std::hypot(turn.x(), turn.y()), turn.z(), turn.w());
  require(std::abs(size - 1) < 1e-6, "an orientation is not a unit quaternion");
}

}  // namespace

void check_message(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (!field->is_repeated()) {
      check_value(message, *field, -1);
      continue;
    }
    const int count = message.GetReflection()->FieldSize(message, field);
    for (int index = 0; index < count; ++index) check_value(message, *field, index);
  }
}

void check_refusal(const v1::Error& error) {
  require(error.code() != v1::CODE_INTERNAL, "an internal error: " + error.message());
  require(!error.message().empty(), "an error has no message");
  check_message(error);
}

void check_refusal(const std::exception& failure) { check_refusal(to_error(failure)); }

void check_frames(const BakedRail& baked) {
  check_message(baked.info);
  v1::Playhead playhead;
  for (const double share : {-1.5, 0.0, 0.31, 0.5, 1.0, 1e9}) {
    playhead.set_fraction(share);
    check_frame(baked, playhead, v1::SPACE_UNSPECIFIED);
    playhead.set_time_s(share * baked.rail.duration_s());
    check_frame(baked, playhead, v1::SPACE_UNREAL);
    playhead.set_parameter(share * static_cast<double>(baked.rail.segment_count()));
    check_frame(baked, playhead, v1::SPACE_GLTF);
  }
  playhead.mutable_nearest()->mutable_position()->set_x(1);
  check_frame(baked, playhead, v1::SPACE_UNITY);
}

}  // namespace camrail::fuzz
