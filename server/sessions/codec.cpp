#include "server/sessions/codec.hpp"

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

Outgoing Codec::encode(const v1::ServerMessage& answer) const { return {answer.SerializeAsString()}; }

Outgoing Codec::address(const Push& push, std::uint64_t subscription, std::uint64_t missed_frames) const {
  // Two encoded messages end to end are one message with the fields of both.
  v1::ServerMessage own;
  own.set_subscription(subscription);
  own.set_missed_frames(missed_frames);
  return {push.bytes() + own.SerializeAsString()};
}

const CodecPtr& envelope_codec() {
  static const CodecPtr codec = std::make_shared<EnvelopeCodec>();
  return codec;
}

}  // namespace camrail
