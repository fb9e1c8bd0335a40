#include "camrail/service/rail_editor.hpp"

#include <limits>
#include <utility>

#include "camrail/service/log.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

BakedRail bake_stored(const Document& document) {
  try {
    v1::Rail source;
    if (!source.ParseFromString(document.body)) throw StoreError("it does not parse");
    return bake(std::move(source), {.points_per_rail = std::numeric_limits<std::size_t>::max()});
  } catch (const std::exception& failure) {
    throw StoreError(
        fmt::format("cannot load the stored rail {}: {}", in_quotes(document.name), failure.what()));
  }
}

void check_expected(const std::string& name, const RailPtr& latest, std::optional<std::uint64_t> expected) {
  const std::uint64_t actual = latest ? latest->revision() : 0;
  if (!expected || *expected == actual) return;
  const auto state = [](std::uint64_t revision) {
    return revision == 0 ? "absent" : fmt::format("at revision {}", revision);
  };
  throw ApiError(reason::kRevisionConflict,
                 fmt::format("{} is {}, but was expected to be {}; nothing was changed", in_quotes(name),
                             state(actual), state(*expected)),
                 "expected_revision");
}

}  // namespace

RailEditor::RailEditor(Store& store, Catalog& catalog, const Limits& limits)
    : store_(store), catalog_(catalog), limits_(limits) {
  store.for_each(DocumentKind::kRail,
                 [&](const Document& document) { publish(bake_stored(document), document.revision); });
}

RailPtr RailEditor::put(BakedRail rail, const std::string& body,
                        std::optional<std::uint64_t> expected_revision) {
  const RailPtr old = catalog_.find(rail.name());
  check_expected(rail.name(), old, expected_revision);
  check_room(rail, old);
  const std::uint64_t revision = store_.put(DocumentKind::kRail, rail.name(), body);
  log_info("stored {} as revision {}", in_quotes(rail.name()), revision);
  return publish(std::move(rail), revision);
}

void RailEditor::remove(const std::string& name, std::optional<std::uint64_t> expected_revision) {
  check_expected(name, catalog_.require(name), expected_revision);
  store_.remove(name);
  catalog_.publish(name, nullptr);
  log_info("deleted {}", in_quotes(name));
}

void RailEditor::check_room(const BakedRail& rail, const RailPtr& old) const {
  if (!old && catalog_.size() >= limits_.rails) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("the daemon holds its limit of {} rails; delete one first", limits_.rails));
  }
  const std::size_t freed = old ? old->memory_bytes : 0;
  const std::size_t total = catalog_.memory_bytes() - freed + rail.memory_bytes;
  if (total > limits_.rail_memory_bytes && rail.memory_bytes > freed) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("with {}, baked rails would take {} bytes of memory; the limit is {}",
                               in_quotes(rail.name()), total, limits_.rail_memory_bytes));
  }
}

RailPtr RailEditor::publish(BakedRail rail, std::uint64_t revision) {
  rail.info.set_revision(revision);
  auto published = std::make_shared<const BakedRail>(std::move(rail));
  catalog_.publish(published->name(), published);
  return published;
}

}  // namespace camrail
