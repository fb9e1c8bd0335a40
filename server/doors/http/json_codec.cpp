#include "server/doors/http/json_codec.hpp"

#include <fmt/format.h>

#include "camrail/wire/json.hpp"

namespace camrail {
namespace {

/// The push's one field, as `"key":value`.
std::string json_member(const Push& push) {
  v1::ServerMessage message;
  message.ParseFromString(push.bytes());
  const auto* field = v1::ServerMessage::descriptor()->FindFieldByNumber(message.answer_case());
  return fmt::format(R"("{}":{})", field->name(),
                     write_json(v1::ServerMessage::GetReflection()->GetMessage(message, field)));
}

class JsonCodec final : public Codec {
 public:
  bool is_text() const noexcept override { return true; }

  void decode(std::string_view bytes, const Limits& limits, v1::ClientMessage& request) const override {
    read_json(bytes, request, limits);
  }

  Outgoing encode(const v1::ServerMessage& answer) const override { return {write_json(answer)}; }

  Outgoing address(const Push& push, std::uint64_t subscription, std::uint64_t missed_frames) const override {
    return {fmt::format(R"({{"id":"0",{},"subscription":"{}","missed_frames":"{}"}})", push.text(json_member),
                        subscription, missed_frames)};
  }
};

}  // namespace

const CodecPtr& json_codec() {
  static const CodecPtr codec = std::make_shared<JsonCodec>();
  return codec;
}

}  // namespace camrail
