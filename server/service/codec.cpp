#include "camrail/service/codec.hpp"

#include "camrail/wire/binary.hpp"

namespace camrail {
namespace {

class EnvelopeCodec final : public Codec {
 public:
  void decode(std::string_view bytes, const Limits& limits, v1::ClientMessage& request) const override {
    read_binary(bytes, limits, request);
  }

  Outgoing encode(const v1::ServerMessage& answer) const override { return {answer.SerializeAsString()}; }
};

}  // namespace

const Codec& envelope_codec() {
  static const EnvelopeCodec codec;
  return codec;
}

}  // namespace camrail
