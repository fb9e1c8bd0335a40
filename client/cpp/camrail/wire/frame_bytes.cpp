#include "camrail/wire/frame_bytes.hpp"

#include <google/protobuf/wire_format_lite.h>

#include <bit>
#include <boost/endian/conversion.hpp>
#include <cmath>
#include <cstring>

#include "camrail/rail/head_angles.hpp"
#include "camrail/v1/camrail.pb.h"
#include "camrail/wire/convert.hpp"

namespace camrail {
namespace {

using Format = google::protobuf::internal::WireFormatLite;
using Coded = google::protobuf::io::CodedOutputStream;

/// Reads fields that are in the order of their numbers, and shorter than 128 bytes, as stock encoders write
/// them.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) noexcept : rest_(bytes) {}

  bool done() const noexcept { return rest_.empty(); }

  /// If the field is absent or malformed, these leave it unread, and give 0 or nothing.
  std::uint64_t varint(int field) noexcept {
    constexpr std::size_t kLongest = 9;
    if (!is_next(field, Format::WIRETYPE_VARINT)) return 0;
    std::uint64_t value = 0;
    for (std::size_t i = 1; i < rest_.size() && i <= kLongest; ++i) {
      value |= std::uint64_t{byte(i) & 0x7FU} << (7 * (i - 1));
      if (byte(i) >= 0x80) continue;
      rest_.remove_prefix(i + 1);
      return value;
    }
    return 0;
  }

  std::string_view bytes(int field) noexcept {
    if (!is_next(field, Format::WIRETYPE_LENGTH_DELIMITED) || byte(1) >= 0x80 || byte(1) + 2U > rest_.size())
      return {};
    const std::string_view value = rest_.substr(2, byte(1));
    rest_.remove_prefix(2 + value.size());
    return value;
  }

 private:
  unsigned byte(std::size_t index) const noexcept { return static_cast<unsigned char>(rest_[index]); }
  bool is_next(int field, Format::WireType type) const noexcept {
    return rest_.size() >= 2 && byte(0) == Format::MakeTag(field, type);
  }

  std::string_view rest_;
};

/// As `write_message` does, it writes -0 as 0, which is left out.
[[gnu::always_inline]] inline std::uint8_t* put(int field, double value, std::uint8_t* out) noexcept {
  return value == 0 ? out : Format::WriteDoubleToArray(field, value, out);
}

template <typename... Parts>
[[gnu::always_inline]] inline std::uint8_t* put_tuple(int field, std::uint8_t* out, Parts... parts) noexcept {
  std::uint8_t* const length = Format::WriteTagToArray(field, Format::WIRETYPE_LENGTH_DELIMITED, out);
  out = length + 1;
  int number = 0;
  ((out = put(++number, parts, out)), ...);
  *length = static_cast<std::uint8_t>(out - length - 1);
  return out;
}

[[gnu::always_inline]] inline std::uint8_t* put(int field, const Vec3& vector, std::uint8_t* out) noexcept {
  return put_tuple(field, out, vector.x, vector.y, vector.z);
}

}  // namespace

std::optional<PlainSample> read_plain_sample(std::string_view envelope) noexcept {
  static_assert(v1::Playhead::kDistanceMFieldNumber == 1 && v1::Playhead::kFractionFieldNumber == 2 &&
                    v1::Playhead::kTimeSFieldNumber == 3 && v1::Playhead::kParameterFieldNumber == 4,
                "in the order of Playhead::Kind");
  PlainSample sample;
  FieldReader outer(envelope);
  sample.id = outer.varint(v1::ClientMessage::kIdFieldNumber);
  FieldReader request(outer.bytes(v1::ClientMessage::kSampleFieldNumber));
  sample.rail = request.bytes(v1::SampleRequest::kRailFieldNumber);
  const std::string_view playhead = request.bytes(v1::SampleRequest::kPlayheadFieldNumber);
  const std::uint64_t space = request.varint(v1::SampleRequest::kSpaceFieldNumber);
  sample.revision = request.varint(v1::SampleRequest::kRevisionFieldNumber);
  if (!outer.done() || !request.done() || playhead.size() != 1 + sizeof(double) || space > v1::Space_MAX) {
    return std::nullopt;
  }
  const auto* bytes = reinterpret_cast<const unsigned char*>(playhead.data());
  const int field = Format::GetTagFieldNumber(bytes[0]);
  const auto value = std::bit_cast<double>(boost::endian::load_little_u64(bytes + 1));
  if (field < 1 || field > 4 || Format::GetTagWireType(bytes[0]) != Format::WIRETYPE_FIXED64 ||
      !std::isfinite(value)) {
    return std::nullopt;
  }
  sample.playhead = {static_cast<Playhead::Kind>(field - 1), value};
  sample.space = static_cast<v1::Space>(space);
  return sample;
}

[[gnu::flatten]] std::string_view SampleWriter::write(std::uint64_t id, std::string_view rail,
                                                      std::uint64_t revision, const Pose& pose,
                                                      Space space) noexcept {
  using F = v1::Frame;
  const Pose seen = pose_in(space, pose);
  const HeadAngles angles = head_angles(pose.orientation);
  const Lens& lens = pose.lens;
  if (lens.focal_length_mm != lens_.focal_length_mm || lens.sensor_width_mm != lens_.sensor_width_mm ||
      lens.sensor_height_mm != lens_.sensor_height_mm) {
    lens_ = lens;
    fields_deg_ = {lens.horizontal_fov_deg(), lens.vertical_fov_deg()};
  }
  // The envelope's part goes in front, once the frame's length is known.
  constexpr std::size_t kEnvelopeBytes = 16;
  std::uint8_t* const frame = bytes_.data() + kEnvelopeBytes;
  std::uint8_t* out = Format::WriteTagToArray(F::kRailFieldNumber, Format::WIRETYPE_LENGTH_DELIMITED, frame);
  out = Coded::WriteVarint64ToArray(rail.size(), out);
  out = static_cast<std::uint8_t*>(std::memcpy(out, rail.data(), rail.size())) + rail.size();
  if (revision != 0) out = Format::WriteUInt64ToArray(F::kRevisionFieldNumber, revision, out);
  out = put(F::kDistanceMFieldNumber, seen.distance_m, out);
  out = put(F::kFractionFieldNumber, seen.fraction, out);
  out = put(F::kTimeSFieldNumber, seen.time_s, out);
  out = put(F::kParameterFieldNumber, seen.parameter, out);
  out = put(F::kPositionFieldNumber, seen.position, out);
  out = put(F::kTangentFieldNumber, seen.tangent, out);
  out = put(F::kUpFieldNumber, seen.up, out);
  out = put(F::kRightFieldNumber, seen.right, out);
  const Quat& turn = seen.orientation;
  out = put_tuple(F::kOrientationFieldNumber, out, turn.x, turn.y, turn.z, turn.w);
  out = put(F::kBankDegFieldNumber, seen.bank_deg, out);
  out = put(F::kRollDegFieldNumber, seen.roll_deg, out);
  out = put(F::kCurvaturePerMFieldNumber, seen.curvature_per_m, out);
  out = put(F::kSpeedMpsFieldNumber, seen.speed_mps, out);
  out = put(F::kDerivativeLengthMFieldNumber, seen.derivative_length_m, out);
  out = Format::WriteEnumToArray(F::kSpaceFieldNumber, to_message(space), out);
  out = put(F::kPanDegFieldNumber, angles.pan_deg, out);
  out = put(F::kTiltDegFieldNumber, angles.tilt_deg, out);
  out = put(F::kCameraRollDegFieldNumber, angles.roll_deg, out);
  out = put(F::kFocalLengthMmFieldNumber, lens.focal_length_mm, out);
  out = put(F::kFocusDistanceMFieldNumber, lens.focus_distance_m, out);
  out = put(F::kFStopFieldNumber, lens.f_stop, out);
  out = put(F::kSensorWidthMmFieldNumber, lens.sensor_width_mm, out);
  out = put(F::kSensorHeightMmFieldNumber, lens.sensor_height_mm, out);
  out = put(F::kHorizontalFovDegFieldNumber, fields_deg_[0], out);
  out = put(F::kVerticalFovDegFieldNumber, fields_deg_[1], out);

  const auto length = static_cast<std::uint32_t>(out - frame);
  std::uint8_t* const start =
      frame - (id != 0 ? 1 + Coded::VarintSize64(id) : 0) - 1 - Coded::VarintSize32(length);
  std::uint8_t* head =
      id != 0 ? Format::WriteUInt64ToArray(v1::ServerMessage::kIdFieldNumber, id, start) : start;
  head =
      Format::WriteTagToArray(v1::ServerMessage::kSampleFieldNumber, Format::WIRETYPE_LENGTH_DELIMITED, head);
  Coded::WriteVarint32ToArray(length, head);
  return {reinterpret_cast<const char*>(start), static_cast<std::size_t>(out - start)};
}

}  // namespace camrail
