#include "server/doors/http/route_codec.hpp"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/json_words.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/json.hpp"

namespace camrail {
namespace {

namespace pb = google::protobuf;
using Request = v1::ClientMessage;

/// The one field that travels as it is, not as JSON.
constexpr std::string_view kFile = "glb";

/// Cuts the first field off a dotted path.
std::string next_field(std::string_view& path) {
  const std::size_t dot = path.find('.');
  std::string field(path.substr(0, dot));
  path.remove_prefix(dot == std::string_view::npos ? path.size() : dot + 1);
  return field;
}

/// A list on the way gets a new entry.
pb::Message& make_at(pb::Message& message, std::string_view path) {
  if (path.empty()) return message;
  const pb::FieldDescriptor* field = message.GetDescriptor()->FindFieldByName(next_field(path));
  const pb::Reflection& reflection = *message.GetReflection();
  return make_at(field->is_repeated() ? *reflection.AddMessage(&message, field)
                                      : *reflection.MutableMessage(&message, field),
                 path);
}

/// JSON for a message of `type` with just that value. An unknown key is left for the reader to refuse.
std::string json_with(const schema::Type& type, std::string_view path, const std::string& value) {
  const std::string key = next_field(path);
  const schema::Field* field = find_field(type, key);
  const schema::Type* inner = field != nullptr ? field->message : nullptr;
  std::string json = json_string(value);
  if (field != nullptr && !path.empty()) {
    if (inner == nullptr) throw InvalidInput(key, "has no fields of its own");
    json = json_with(*inner, path, value);
  } else if (inner != nullptr && is_tuple(*inner) &&
             value.find_first_not_of("[],+-. 0123456789eE") == std::string::npos) {
    json = value.starts_with('[') ? value : "[" + value + "]";
  } else if (field != nullptr && field->kind == schema::Kind::kBool &&
             (value == "true" || value == "false")) {
    json = value;
  }
  return fmt::format("{{{}:{}}}", json_string(key), json);
}

void assign(pb::Message& message, std::string_view path, const std::string& value) {
  const std::unique_ptr<pb::Message> one(message.New());
  read_json(json_with(table_of(*message.GetDescriptor()), path, value), *one);
  message.MergeFrom(*one);
}

bool needs_connection(const Request& request) {
  return request.has_watch_playback() || request.has_watch_frames() || request.has_watch_rails() ||
         request.has_acknowledge() || request.has_unsubscribe() || request.has_take_control() ||
         request.has_release_control() || request.has_backup() || request.has_watch_node();
}

class RouteCodec final : public Codec {
 public:
  explicit RouteCodec(RouteMatch match) : match_(std::move(match)) {}

  bool is_text() const noexcept override { return true; }

  void decode(std::string_view bytes, const Limits& limits, Request& envelope) const override {
    const Route& route = match_.route;
    pb::Message& request = make_at(envelope, route.call);
    if (needs_connection(envelope)) {
      throw InvalidInput(
          "", fmt::format("{} belongs to a connection; use the WebSocket at /v1/connect", route.call));
    }
    pb::Message& body = route.body == kFile ? request : make_at(request, route.body);
    if (route.body == kFile) {
      checkpoint(bytes.size());
      envelope.mutable_put_set()->set_glb(std::string(bytes));
    } else if (!bytes.empty()) {
      read_json(bytes, body, limits);
    }
    for (const auto& [key, value] : match_.query) {
      const bool own =
          find_field(table_of(*request.GetDescriptor()), key.substr(0, key.find('.'))) != nullptr;
      assign(own ? request : body, key, value);
    }
    if (!route.name.empty()) assign(request, route.name, match_.name);
    if (!route.flag.empty()) assign(request, route.flag, "true");
  }

  Outgoing encode(const v1::ServerMessage& envelope) const override {
    if (envelope.has_error()) return {envelope.error().SerializeAsString(), Outgoing::Kind::kError};
    const std::string_view part = match_.route.answer;
    if (part == kFile && envelope.get_set().glb().empty()) {
      return {ApiError(reason::kSetNotFound, "no set is stored").error().SerializeAsString(),
              Outgoing::Kind::kError};
    }
    if (part == kFile) {
      checkpoint(envelope.get_set().glb().size());
      return {envelope.get_set().glb()};
    }
    const pb::Message* answer = &envelope;
    for (const std::string_view field : {match_.route.call, part}) {
      if (field.empty()) break;
      answer = &answer->GetReflection()->GetMessage(
          *answer, answer->GetDescriptor()->FindFieldByName(std::string(field)));
    }
    return {write_json(*answer, JsonStyle::kIndented) + "\n"};
  }

 private:
  RouteMatch match_;
};

}  // namespace

CodecPtr route_codec(RouteMatch match) { return std::make_shared<RouteCodec>(std::move(match)); }

std::string_view content_type_of(const Route& route) {
  return route.answer == kFile ? "model/gltf-binary" : "application/json";
}

}  // namespace camrail
