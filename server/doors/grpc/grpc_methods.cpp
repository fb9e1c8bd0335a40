#include "server/doors/grpc/grpc_methods.hpp"

#include <google/protobuf/descriptor.h>

#include <stdexcept>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/binary.hpp"

namespace camrail {
namespace {

namespace pb = google::protobuf;

const pb::FieldDescriptor& field_of_type(const pb::Descriptor& envelope, const pb::Descriptor& type) {
  for (int i = 0; i < envelope.field_count(); ++i) {
    if (envelope.field(i)->message_type() == &type) return *envelope.field(i);
  }
  throw std::logic_error(envelope.name() + " has no field of type " + type.name());
}

/// A request without its envelope.
class BareCodec : public Codec {
 public:
  explicit BareCodec(const pb::MethodDescriptor& method)
      : request_(field_of_type(*v1::ClientMessage::descriptor(), *method.input_type())) {}

  void decode(std::string_view bytes, const Limits& limits, v1::ClientMessage& request) const override {
    read_binary(bytes, limits, *v1::ClientMessage::GetReflection()->MutableMessage(&request, &request_));
  }

  Outgoing encode(const v1::ServerMessage& answer) const override {
    if (answer.has_error()) return {answer.error().SerializeAsString(), Outgoing::Kind::kError};
    if (Supervisor::current() != nullptr) checkpoint(answer.ByteSizeLong());
    const auto* field = v1::ServerMessage::descriptor()->FindFieldByNumber(request_.number());
    return {v1::ServerMessage::GetReflection()->GetMessage(answer, field).SerializeAsString()};
  }

 private:
  const pb::FieldDescriptor& request_;
};

/// A method that is one subscription. Its events are encoded exactly as their envelopes are.
class SubscriptionCodec final : public BareCodec {
  static_assert(+v1::FrameEvent::kFrameFieldNumber == v1::ServerMessage::kFrameFieldNumber &&
                +v1::FrameEvent::kMissedFramesFieldNumber == v1::ServerMessage::kMissedFramesFieldNumber &&
                +v1::PlaybackEvent::kStateFieldNumber == v1::ServerMessage::kStateFieldNumber &&
                +v1::PlaybackEvent::kMarkerFieldNumber == v1::ServerMessage::kMarkerFieldNumber &&
                +v1::RailEvent::kChangeFieldNumber == v1::ServerMessage::kChangeFieldNumber);

 public:
  using BareCodec::BareCodec;

  void decode(std::string_view bytes, const Limits& limits, v1::ClientMessage& request) const override {
    BareCodec::decode(bytes, limits, request);
    if (request.watch_frames().window() != 0) {
      throw InvalidInput("window", "needs acknowledgements, which only the Connect stream can carry");
    }
  }

  Outgoing encode(const v1::ServerMessage& answer) const override {
    if (answer.has_subscribed()) return {{}, Outgoing::Kind::kNothing};
    return {(answer.has_ended() ? answer.ended() : answer.error()).SerializeAsString(),
            Outgoing::Kind::kError};
  }

  Outgoing address(const Push& push, std::uint64_t /*subscription*/,
                   std::uint64_t missed_frames) const override {
    return Codec::address(push, 0, missed_frames);
  }
};

/// `StreamPlayheads`, whose answers are encoded exactly as their envelopes are.
class PlayheadCodec final : public Codec {
  static_assert(+v1::PlayheadAnswer::kIdFieldNumber == v1::ServerMessage::kIdFieldNumber &&
                +v1::PlayheadAnswer::kErrorFieldNumber == v1::ServerMessage::kErrorFieldNumber &&
                +v1::PlayheadAnswer::kFrameFieldNumber == v1::ServerMessage::kSampleFieldNumber);

 public:
  void decode(std::string_view bytes, const Limits& limits, v1::ClientMessage& request) const override {
    v1::PlayheadUpdate update;
    read_binary(bytes, limits, update);
    request.set_id(update.id());
    v1::SampleRequest& sample = *request.mutable_sample();
    sample.set_rail(update.rail());
    *sample.mutable_playhead() = update.playhead();
    sample.set_space(update.space());
    sample.set_revision(update.revision());
  }
};

CodecPtr codec_for(const pb::MethodDescriptor& method) {
  if (method.input_type() == v1::ClientMessage::descriptor()) return envelope_codec();
  if (method.input_type() == v1::PlayheadUpdate::descriptor()) return std::make_shared<PlayheadCodec>();
  if (method.server_streaming()) return std::make_shared<SubscriptionCodec>(method);
  return std::make_shared<BareCodec>(method);
}

}  // namespace

const std::vector<GrpcMethod>& grpc_methods() {
  static const std::vector<GrpcMethod> methods = [] {
    const pb::ServiceDescriptor& service = *v1::ClientMessage::descriptor()->file()->service(0);
    std::vector<GrpcMethod> all;
    for (int i = 0; i < service.method_count(); ++i) {
      const pb::MethodDescriptor& method = *service.method(i);
      all.push_back({"/" + service.full_name() + "/" + method.name(), method.client_streaming(),
                     method.server_streaming(), codec_for(method)});
    }
    return all;
  }();
  return methods;
}

}  // namespace camrail
