#include <fmt/core.h>

#include <limits>

#include "camrail/document/json_words.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

constexpr Option kName{"NAME", "", "A stored rail", Option::Kind::kRequired};
constexpr Option kPoint{"POINT", "", "A point as in a rail file: [x, y, z], or an object of keys"};
constexpr Option kInsert{"--insert", "INDEX", "Insert POINT before this one; the number of points appends"};
constexpr Option kChange{"--change", "INDEX", "Give this point the keys of POINT, and keep its others"};
constexpr Option kRemove{"--remove", "INDEX", "Remove this point"};
constexpr Option kUnset{"--unset", "LIST", "With --change: take these keys off the point"};
constexpr Option kExpected{"--expected-revision", "N",
                           "Refuse unless this is the latest revision; default: the one just read"};

using Keys = std::vector<const google::protobuf::FieldDescriptor*>;

v1::Point given_point(const Arguments& arguments) {
  v1::Point point;
  try {
    if (const auto text = arguments.text(kPoint)) read_json(*text, point);
  } catch (const std::exception& failure) {
    throw UsageError(fmt::format("in POINT: {}", failure.what()));
  }
  return point;
}

/// The keys that a change takes off the point, before it adds those of `patch`.
Keys replaced_keys(const Arguments& arguments, const v1::Point& patch) {
  Keys keys;
  v1::Point::GetReflection()->ListFields(patch, &keys);
  for (const std::string& key : arguments.words(kUnset)) {
    const schema::Field* field = find_field(schema::Point::kTable, key);
    if (field == nullptr)
      throw UsageError(fmt::format("--unset has {}, which is no key of a point", in_quotes(key)));
    keys.push_back(v1::Point::descriptor()->FindFieldByNumber(static_cast<int>(field->number)));
  }
  return keys;
}

v1::Point changed(v1::Point point, const Keys& replaced, const v1::Point& patch) {
  for (const auto* key : replaced) v1::Point::GetReflection()->ClearField(&point, key);
  point.MergeFrom(patch);
  return point;
}

const Option& chosen_action(const Arguments& arguments) {
  if (arguments.count({kInsert, kChange, kRemove}) != 1)
    throw UsageError("say what to do with exactly one of --insert, --change and --remove");
  if (arguments.has(kChange)) {
    if (arguments.count({kPoint, kUnset}) == 0) throw UsageError("--change needs a POINT or --unset");
    return kChange;
  }
  if (arguments.has(kUnset)) throw UsageError("--unset needs --change");
  if (arguments.has(kInsert) != arguments.has(kPoint))
    throw UsageError(arguments.has(kInsert) ? "--insert needs a POINT" : "--remove takes no POINT");
  return arguments.has(kInsert) ? kInsert : kRemove;
}

void edit(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const Option& action = chosen_action(arguments);
  const auto index = static_cast<int>(*arguments.integer(action, 0, std::numeric_limits<int>::max()));
  const v1::Point point = given_point(arguments);
  const Keys replaced = replaced_keys(arguments, point);
  const auto expected_revision = arguments.integer(kExpected, 1);
  const std::string name = rail_name(arguments, kName);
  Client client = connect(arguments);

  v1::ClientMessage message;
  v1::EditRailRequest& request = *message.mutable_edit_rail();
  request.set_name(name);
  request.set_expected_revision(expected_revision ? *expected_revision : client.info(name).revision());
  v1::PointEdit& one = *request.add_edits();
  one.set_index(index);
  if (arguments.has(kInsert)) *one.mutable_insert() = point;
  if (arguments.has(kRemove)) one.mutable_remove();
  if (arguments.has(kChange)) {
    const v1::Rail rail = client.get(name, request.expected_revision()).rail();
    // The daemon refuses an index past the end, as it does for the other edits.
    *one.mutable_replace() =
        index < rail.points_size() ? changed(rail.points(index), replaced, point) : point;
  }
  const v1::RailInfo info = client.call(message).edit_rail().info();
  for (const v1::Warning& warning : info.warnings()) report("warning: " + warning.message());
  print_line(json ? write_json(info) : summary(info));
}

}  // namespace

Command edit_command() {
  return {"edit",
          "Insert, change or remove one point of a stored rail, as a new revision",
          {kName, kPoint, kInsert, kChange, kRemove, kUnset, kExpected, kTextOrJson, kServer},
          R"(Points count from 0.

Examples:
  camrail edit canyon --insert 2 '[30, 4, 5]'
  camrail edit canyon --change 1 '{"focal_length_mm": 50, "marker": "rim"}' --unset roll_deg
  camrail edit canyon --remove 3 --expected-revision 7)",
          edit};
}

}  // namespace camrail::cli
