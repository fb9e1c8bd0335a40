#include "camrail/wire/json_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/v1/rail.pb.h"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/binary.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/json_words.hpp"

namespace camrail {
namespace {

namespace pb = google::protobuf;

/// Far beyond the schema's own depth; it matters only for a message that can hold itself.
constexpr std::size_t kMaxDepth = 32;
/// All lists together may hold as much as this many full ones, so that nesting cannot multiply the limit.
constexpr std::size_t kMaxFullLists = 4;

std::optional<FrameRate> rate_in(const JsonScalar& value) {
  return FrameRate::parse(std::visit([](const auto& each) { return fmt::to_string(each); }, value));
}

}  // namespace

void JsonBuilder::start_object() {
  start_value();
  if (wanted_message() == nullptr) refuse_type("an object");
  open({Scope::Kind::kObject, add_message()});
}

void JsonBuilder::key(const std::string& key) {
  Scope& scope = scopes_.back();
  if (scope.count == 0 && scope.message->GetDescriptor() == v1::Point::descriptor() &&
      find_field(*v1::Vec3::descriptor(), key) != nullptr) {
    become_position(scope);
  }
  const pb::Descriptor& type = *scope.message->GetDescriptor();
  scope.field = find_field(type, key);
  if (scope.field == nullptr) {
    refuse(fmt::format("has the unknown key {}; {}", in_quotes(key), suggest_key(type, key)));
  }
  for (std::size_t i = scope.first_key; i < keys_.size(); ++i) {
    if (keys_[i] == scope.field) refuse("is given twice");
  }
  keys_.push_back(scope.field);
}

void JsonBuilder::start_array() {
  start_value();
  if (wants_list()) {
    open({Scope::Kind::kList, scopes_.back().message, scopes_.back().field});
    return;
  }
  const pb::Descriptor* type = wanted_message();
  const bool is_point = type == v1::Point::descriptor();
  if (type == nullptr || !(is_point || is_tuple(*type))) refuse_type("a list");
  Scope tuple{Scope::Kind::kTuple, add_message()};
  if (is_point) become_position(tuple);
  tuple.field = tuple.message->GetDescriptor()->field(0);
  open(tuple);
}

void JsonBuilder::scalar(const JsonScalar& value) {
  start_value();
  if (scopes_.empty() || wants_list()) refuse_type(describe_value(value));
  if (const auto* text = std::get_if<std::string>(&value))
    checkpoint(2 * (sizeof(std::string) + text->size()));
  if (wanted_message() == v1::FrameRate::descriptor()) {
    const std::optional<FrameRate> rate = rate_in(value);
    if (!rate)
      refuse(fmt::format(R"(is {}; it must be a rate such as 24, 23.976 or "30000/1001")",
                         describe_value(value)));
    add_message()->CopyFrom(to_message(*rate));
  } else if (const auto rule = store_scalar(*scopes_.back().message, *scopes_.back().field, value)) {
    refuse(*rule);
  }
  finish_value();
}

void JsonBuilder::null() {
  // In a vector it would read as 0, and is more likely a number that went missing.
  const bool in_object = !scopes_.empty() && scopes_.back().kind == Scope::Kind::kObject;
  if (!in_object || is_tuple(*scopes_.back().message->GetDescriptor())) {
    start_value();
    refuse("is null; give a value");
  }
  finish_value();
}

void JsonBuilder::end() {
  const Scope& scope = scopes_.back();
  if (scope.kind == Scope::Kind::kTuple && scope.field != nullptr) {
    const bool flat_vector = scope.message->GetDescriptor() == v1::Vec3::descriptor() && scope.count == 2;
    if (!flat_vector) refuse_tuple(scope.count == 1 ? "1 number" : fmt::format("{} numbers", scope.count));
  }
  keys_.resize(scope.first_key);
  scopes_.pop_back();
  finish_value();
}

void JsonBuilder::refuse(const std::string& rule) const {
  const std::string place = path();
  throw InvalidInput(place, place.empty() ? "the top level " + rule : rule);
}

std::string JsonBuilder::path() const {
  std::string path;
  for (const Scope& scope : scopes_) {
    if (scope.bare_position) path += path.empty() ? "position" : ".position";
    if (scope.kind == Scope::Kind::kList) {
      path += fmt::format("[{}]", scope.count);
    } else if (scope.field != nullptr) {
      path += (path.empty() ? "" : ".") + scope.field->name();
    }
  }
  return path;
}

void JsonBuilder::start_value() {
  if (scopes_.empty()) return;
  const Scope& scope = scopes_.back();
  const pb::OneofDescriptor* choice =
      scope.kind == Scope::Kind::kObject ? scope.field->containing_oneof() : nullptr;
  if (const auto* other =
          choice != nullptr ? scope.message->GetReflection()->GetOneofFieldDescriptor(*scope.message, choice)
                            : nullptr) {
    refuse(fmt::format("cannot be given with {}", other->name()));
  }
  if (scope.kind == Scope::Kind::kTuple && scope.field == nullptr) {
    refuse_tuple(fmt::format("more than {} entries", scope.count));
  }
  if (scope.kind != Scope::Kind::kList) return;
  if (std::cmp_greater_equal(scope.count, max_list_entries_)) {
    scopes_.pop_back();
    refuse(fmt::format("has too many entries; the limit is {}{}", max_list_entries_, flag_));
  }
  if (++entries_ > kMaxFullLists * max_list_entries_) {
    refuse(fmt::format("is past the limit of {} entries in all lists together{}", entries_ - 1, flag_));
  }
}

void JsonBuilder::finish_value() {
  if (scopes_.empty()) return;
  Scope& scope = scopes_.back();
  ++scope.count;
  if (scope.kind == Scope::Kind::kList) return;
  const pb::Descriptor& type = *scope.message->GetDescriptor();
  const bool goes_on = scope.kind == Scope::Kind::kTuple && scope.count < type.field_count();
  scope.field = goes_on ? type.field(scope.count) : nullptr;
}

bool JsonBuilder::wants_list() const {
  return !scopes_.empty() && scopes_.back().kind == Scope::Kind::kObject &&
         scopes_.back().field->is_repeated();
}

/// The type of the next value, or null if that is not a message.
const pb::Descriptor* JsonBuilder::wanted_message() const {
  if (scopes_.empty()) return root_.GetDescriptor();
  return wants_list() ? nullptr : scopes_.back().field->message_type();
}

pb::Message* JsonBuilder::add_message() {
  if (scopes_.empty()) return &root_;
  const Scope& scope = scopes_.back();
  checkpoint(object_bytes(*scope.field->message_type()));
  const pb::Reflection& reflection = *scope.message->GetReflection();
  return scope.field->is_repeated() ? reflection.AddMessage(scope.message, scope.field)
                                    : reflection.MutableMessage(scope.message, scope.field);
}

void JsonBuilder::open(Scope scope) {
  if (scopes_.size() == kMaxDepth) refuse(fmt::format("is nested more than {} deep", kMaxDepth));
  scope.first_key = keys_.size();
  scopes_.push_back(scope);
}

void JsonBuilder::become_position(Scope& point) {
  const pb::FieldDescriptor* position =
      v1::Point::descriptor()->FindFieldByNumber(v1::Point::kPositionFieldNumber);
  checkpoint(object_bytes(*position->message_type()));
  point.message = point.message->GetReflection()->MutableMessage(point.message, position);
  point.bare_position = true;
}

void JsonBuilder::refuse_type(std::string_view found) const {
  if (wants_list()) refuse(fmt::format("is {}; it must be a list, [...]", found));
  refuse(fmt::format(
      "is {}; it must be {}", found,
      scopes_.empty() ? describe_type(*root_.GetDescriptor()) : describe_type(*scopes_.back().field)));
}

void JsonBuilder::refuse_tuple(std::string_view count) {
  scopes_.back().field = nullptr;
  refuse(
      fmt::format("has {}; it must be {}", count, describe_type(*scopes_.back().message->GetDescriptor())));
}

}  // namespace camrail
