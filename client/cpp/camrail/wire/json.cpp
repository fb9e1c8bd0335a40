#include "camrail/wire/json.hpp"

#include <algorithm>
#include <stdexcept>

#include "camrail/wire/binary.hpp"

namespace camrail {

const schema::Type& table_of(const google::protobuf::Descriptor& type) {
  const auto all = schema::all_types();
  const auto found = std::ranges::lower_bound(all, type.full_name(), {}, &schema::Type::name);
  if (found == all.end() || (*found)->name != type.full_name())
    throw std::logic_error(type.full_name() + " has no table; run scripts/generate");
  return **found;
}

void read_json(std::string_view text, google::protobuf::Message& out, const Limits& limits) {
  std::string so_far;
  try {
    out.ParseFromString(json_to_wire(text, table_of(*out.GetDescriptor()), limits, &so_far));
  } catch (const std::exception&) {
    out.ParseFromString(so_far);
    throw;
  }
}

std::string write_json(const google::protobuf::Message& message, JsonStyle style) {
  return wire_to_json(encoded(message), table_of(*message.GetDescriptor()), style);
}

}  // namespace camrail
