#include "camrail/document/json_builder.hpp"

#include <fmt/format.h>

#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/json_words.hpp"
#include "camrail/document/limits.hpp"
#include "camrail/document/values.hpp"

namespace camrail {
namespace {

std::optional<FrameRate> rate_in(const JsonScalar& value) {
  return FrameRate::parse(std::visit([](const auto& each) { return fmt::to_string(each); }, value));
}

}  // namespace

void JsonBuilder::start_object() {
  start_value();
  if (wanted_message() == nullptr) refuse_type("an object");
  open(Scope::Kind::kObject, *wanted_message());
}

void JsonBuilder::key(const std::string& key) {
  Scope& scope = scopes_.back();
  if (scope.count == 0 && scope.type == &schema::Point::kTable &&
      find_field(schema::Vec3::kTable, key) != nullptr) {
    become_position(scope);
  }
  scope.field = find_field(*scope.type, key);
  if (scope.field == nullptr) {
    throw UnknownKey(
        refusal(fmt::format("has the unknown key {}; {}", in_quotes(key), suggest_key(*scope.type, key))),
        key);
  }
  if (scope.named[scope.field->number]) refuse("is given twice");
  scope.named[scope.field->number] = true;
}

void JsonBuilder::start_array() {
  start_value();
  if (wants_list()) {
    scopes_.push_back({Scope::Kind::kList, scopes_.back().type, scopes_.back().field});
    return;
  }
  const schema::Type* type = wanted_message();
  const bool is_point = type == &schema::Point::kTable;
  if (type == nullptr || !(is_point || is_tuple(*type))) refuse_type("a list");
  open(Scope::Kind::kTuple, *type);
  Scope& tuple = scopes_.back();
  if (is_point) become_position(tuple);
  tuple.field = tuple.type->fields.data();
}

void JsonBuilder::scalar(const JsonScalar& value) {
  // Encoded, in a buffer that doubles, and copied once.
  constexpr std::size_t kNumberBytes = 32;
  start_value();
  if (scopes_.empty() || wants_list()) refuse_type(describe_value(value));
  const auto* text = std::get_if<std::string>(&value);
  checkpoint(text != nullptr ? 4 * (sizeof(std::string) + text->size()) : kNumberBytes);
  const schema::Field& field = *scopes_.back().field;
  if (field.message == &schema::FrameRate::kTable) {
    const std::optional<FrameRate> rate = rate_in(value);
    if (!rate)
      refuse(fmt::format(R"(is {}; it must be a rate such as 24, 23.976 or "30000/1001")",
                         describe_value(value)));
    checkpoint(object_bytes(*field.message));
    holder().message(field.number, encode(*rate));
  } else if (const auto rule = store_scalar(holder(), field, value)) {
    refuse(*rule);
  }
  finish_value();
}

void JsonBuilder::null() {
  // In a vector it would read as 0, and is more likely a number that went missing.
  const bool in_object = !scopes_.empty() && scopes_.back().kind == Scope::Kind::kObject;
  if (!in_object || is_tuple(*scopes_.back().type)) {
    start_value();
    refuse("is null; give a value");
  }
  finish_value();
}

void JsonBuilder::end() {
  Scope& scope = scopes_.back();
  if (scope.kind == Scope::Kind::kTuple && scope.field != nullptr) {
    const bool flat_vector = scope.type == &schema::Vec3::kTable && scope.count == 2;
    if (!flat_vector) refuse_tuple(scope.count == 1 ? "1 number" : fmt::format("{} numbers", scope.count));
  }
  const bool is_list = scope.kind == Scope::Kind::kList;
  std::string bytes = scope.bare_position ? Encoder().message(schema::Point::kPosition, scope.message).take()
                                          : scope.message.take();
  scopes_.pop_back();
  if (scopes_.empty()) {
    finished_ = std::move(bytes);
  } else if (!is_list) {
    holder().text(scopes_.back().field->number, bytes);
  }
  finish_value();
}

void JsonBuilder::refuse(const std::string& rule) const { throw refusal(rule); }

InvalidInput JsonBuilder::refusal(const std::string& rule) const {
  const std::string place = path();
  return {place, place.empty() ? "the top level " + rule : rule};
}

std::string JsonBuilder::path() const {
  std::string path;
  for (const Scope& scope : scopes_) {
    if (scope.bare_position) path += path.empty() ? "position" : ".position";
    if (scope.kind == Scope::Kind::kList) {
      path += fmt::format("[{}]", scope.count);
    } else if (scope.field != nullptr) {
      path.append(path.empty() ? "" : ".").append(scope.field->name);
    }
  }
  return path;
}

void JsonBuilder::start_value() {
  if (scopes_.empty()) return;
  Scope& scope = scopes_.back();
  if (scope.kind == Scope::Kind::kObject && scope.field->choice != 0) {
    for (const schema::Field& other : scope.type->fields) {
      if (other.choice == scope.field->choice && scope.given[other.number])
        refuse(fmt::format("cannot be given with {}", other.name));
    }
    scope.given[scope.field->number] = true;
  }
  if (scope.kind == Scope::Kind::kTuple && scope.field == nullptr) {
    refuse_tuple(fmt::format("more than {} entries", scope.count));
  }
  if (scope.kind != Scope::Kind::kList) return;
  if (scope.count >= max_list_entries_) {
    scopes_.pop_back();
    refuse(fmt::format("has too many entries; the limit is {}{}", max_list_entries_, flag_));
  }
  if (++entries_ > Limits::kMaxFullLists * max_list_entries_) {
    refuse(fmt::format("is past the limit of {} entries in all lists together{}", entries_ - 1, flag_));
  }
}

void JsonBuilder::finish_value() {
  if (scopes_.empty()) return;
  Scope& scope = scopes_.back();
  ++scope.count;
  if (scope.kind == Scope::Kind::kList) return;
  const bool goes_on = scope.kind == Scope::Kind::kTuple && scope.count < scope.type->fields.size();
  scope.field = goes_on ? &scope.type->fields[scope.count] : nullptr;
}

bool JsonBuilder::wants_list() const {
  return !scopes_.empty() && scopes_.back().kind == Scope::Kind::kObject &&
         scopes_.back().field->count == schema::Count::kList;
}

/// The type of the next value, or null if that is not a message.
const schema::Type* JsonBuilder::wanted_message() const {
  if (scopes_.empty()) return &root_;
  return wants_list() ? nullptr : scopes_.back().field->message;
}

/// The message that the next value goes into.
Encoder& JsonBuilder::holder() {
  return scopes_[scopes_.size() - (scopes_.back().kind == Scope::Kind::kList ? 2 : 1)].message;
}

void JsonBuilder::open(Scope::Kind kind, const schema::Type& type) {
  checkpoint(object_bytes(type));
  scopes_.push_back({kind, &type});
}

void JsonBuilder::become_position(Scope& point) {
  point.type = &schema::Vec3::kTable;
  point.bare_position = true;
  checkpoint(object_bytes(*point.type));
}

void JsonBuilder::refuse_type(std::string_view found) const {
  if (wants_list()) refuse(fmt::format("is {}; it must be a list, [...]", found));
  refuse(fmt::format("is {}; it must be {}", found,
                     scopes_.empty() ? describe_type(root_) : describe_type(*scopes_.back().field)));
}

void JsonBuilder::refuse_tuple(std::string_view count) {
  scopes_.back().field = nullptr;
  refuse(fmt::format("has {}; it must be {}", count, describe_type(*scopes_.back().type)));
}

}  // namespace camrail
