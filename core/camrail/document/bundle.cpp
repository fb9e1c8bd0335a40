#include "camrail/document/bundle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/json.hpp"
#include "camrail/document/json_builder.hpp"
#include "camrail/document/json_words.hpp"
#include "camrail/document/names.hpp"
#include "camrail/document/rail_spec.hpp"
#include "camrail/document/refusal.hpp"
#include "camrail/document/sequence_spec.hpp"
#include "camrail/playback/checks.hpp"

namespace camrail {
namespace {

NamedRail load_named(const Fields& rail, std::uint64_t revision) {
  const std::string name(rail.text(schema::Rail::kName));
  if (!name.empty()) check_name(name, "name");
  check_length(rail.text(schema::Rail::kTitle), kMaxTitleBytes, "title");
  return {name, revision, load_rail(rail)};
}

std::map<std::string, NamedRail> load_bundled_rails(const Fields& bundle) {
  using B = schema::BundledRail;
  std::map<std::string, NamedRail> rails;
  bundle.each(schema::Bundle::kRails, [&](const WireValue& value) {
    within("rails", rails.size(), [&] {
      const Fields entry(value.bytes);
      const NamedRail rail =
          within("rail", [&] { return load_named(entry.message(B::kRail), entry.natural(B::kRevision)); });
      if (!rails.emplace(rail.name, rail).second)
        throw InvalidInput("rail.name", "is that of an earlier rail");
    });
  });
  return rails;
}

}  // namespace

EncodedFile read_file_text(std::string_view text, const Limits& limits) {
  try {
    return {&schema::Rail::kTable, json_to_wire(text, schema::Rail::kTable, limits)};
  } catch (const UnknownKey& unknown) {
    // The keys that they share come to no harm, so the first that is not a rail's tells which it is.
    for (const schema::Type* type : {&schema::Sequence::kTable, &schema::Bundle::kTable}) {
      if (unknown.field().empty() && find_field(*type, unknown.key()) != nullptr) {
        return {type, json_to_wire(text, *type, limits)};
      }
    }
    throw;
  }
}

std::string as_bundle(EncodedFile file) {
  if (file.type == &schema::Bundle::kTable) return std::move(file.bytes);
  if (file.type == &schema::Sequence::kTable)
    return Encoder().text(schema::Bundle::kSequence, file.bytes).take();
  return Encoder()
      .message(schema::Bundle::kRails, Encoder().text(schema::BundledRail::kRail, file.bytes))
      .take();
}

void check_bundle(const Fields& bundle) {
  std::size_t count = 0;
  bundle.each(schema::Bundle::kRails, [&](const WireValue& entry) {
    if (!Fields(entry.bytes).has(schema::BundledRail::kRail))
      throw InvalidInput(fmt::format("rails[{}].rail", count), "is missing");
    ++count;
  });
  check_count(count, 2 * kMaxShots, "rails");
  if (count > 1 && !bundle.has(schema::Bundle::kSequence))
    throw InvalidInput("sequence", "is missing; only a bundle of one rail may have none");
}

SourcePtr load_bundle(const Fields& bundle) {
  check_bundle(bundle);
  const std::map<std::string, NamedRail> rails = load_bundled_rails(bundle);
  if (!bundle.has(schema::Bundle::kSequence)) return std::make_shared<const Source>(rails.begin()->second);
  return within("sequence", [&] {
    const RailFinder find = [&](const std::string& name, std::uint64_t held) {
      const auto found = rails.find(name);
      if (found != rails.end() && (held == 0 || held == found->second.revision)) return found->second;
      throw InvalidInput("shots",
                         fmt::format("name {}the rail {}, which is not in the bundle",
                                     held == 0 ? "" : fmt::format("revision {} of ", held), in_quotes(name)));
    };
    constexpr std::size_t kBytesPerShot = 1000;
    const Fields sequence = bundle.message(schema::Bundle::kSequence);
    checkpoint(std::min(sequence.count(schema::Sequence::kShots), kMaxShots) * kBytesPerShot);
    const std::uint64_t revision = bundle.natural(schema::Bundle::kRevision);
    // A rail may have been shortened since its sequence was stored, and the bundle must play as that does.
    if (revision == 0) check_sequence(sequence, find);
    return read_sequence(sequence, revision, find);
  });
}

SourcePtr load_move(std::string_view text) {
  const EncodedFile file = [&] {
    const Scratch scratch;
    return read_file_text(text);
  }();
  checkpoint(file.bytes.capacity());
  if (file.type == &schema::Bundle::kTable) return load_bundle(Fields(file.bytes));
  if (file.type == &schema::Rail::kTable)
    return std::make_shared<const Source>(load_named(Fields(file.bytes), 0));
  throw Refusal(Fault{Fault::kNotFound, "RAIL_NOT_FOUND",
                      "this is a sequence without its rails; `camrail pack` makes a bundle of them all"});
}

}  // namespace camrail
