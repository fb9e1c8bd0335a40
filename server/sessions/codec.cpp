#include "server/sessions/codec.hpp"

#include <google/protobuf/wire_format_lite.h>

#include <array>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/binary.hpp"

namespace camrail {
namespace {

class EnvelopeCodec final : public Codec {
 public:
  void decode(std::string_view bytes, const Limits& limits, v1::ClientMessage& request) const override {
    read_binary(bytes, limits, request);
  }
};

}  // namespace

// Two encoded messages end to end are one message with the fields of both.
void append_address(std::string& out, std::uint64_t subscription, std::uint64_t missed_frames) {
  using Wire = google::protobuf::internal::WireFormatLite;
  std::array<std::uint8_t, 24> bytes{};
  std::uint8_t* end = bytes.data();
  if (subscription != 0)
    end = Wire::WriteUInt64ToArray(v1::ServerMessage::kSubscriptionFieldNumber, subscription, end);
  if (missed_frames != 0)
    end = Wire::WriteUInt64ToArray(v1::ServerMessage::kMissedFramesFieldNumber, missed_frames, end);
  out.append(reinterpret_cast<const char*>(bytes.data()), end - bytes.data());
}

Outgoing Codec::encode(const v1::ServerMessage& answer) const {
  if (Supervisor::current() != nullptr) checkpoint(answer.ByteSizeLong());
  return {answer.SerializeAsString()};
}

Outgoing Codec::address(const Push& push, std::uint64_t subscription, std::uint64_t missed_frames) const {
  constexpr std::size_t kAddressBytes = 24;
  Outgoing addressed;
  addressed.bytes.reserve(push.bytes().size() + kAddressBytes);
  append_address(addressed.bytes.append(push.bytes()), subscription, missed_frames);
  return addressed;
}

const CodecPtr& envelope_codec() {
  static const CodecPtr codec = std::make_shared<EnvelopeCodec>();
  return codec;
}

}  // namespace camrail
