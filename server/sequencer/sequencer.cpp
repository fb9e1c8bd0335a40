#include "server/sequencer/sequencer.hpp"

#include <utility>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/names.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

void check_room(std::size_t count, std::size_t limit, const char* things) {
  if (count < limit) return;
  throw ApiError(reason::kLimitExceeded,
                 fmt::format("the daemon holds its limit of {} {}; delete one first", limit, things));
}

}  // namespace

void check_expected(const std::string& name, const DocumentPtr& latest, Editor::Expected expected) {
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

DocumentPtr Editor::put_rail(BakedRail rail, const std::string& body, Expected expected) {
  check_memory(rail, check_put(DocumentKind::kRail, rail.name(), expected));
  const std::uint64_t revision = store_.put(DocumentKind::kRail, rail.name(), body);
  log_info("stored the rail {} as revision {}", in_quotes(rail.name()), revision);
  DocumentPtr item = publish(make_document(std::move(rail), revision));
  for (const DocumentPtr& user : catalog_.sequences_using(item->name())) {
    publish(make_document(*user->sequence, user->revision(), catalog_.rail_finder()));
  }
  return item;
}

DocumentPtr Editor::put_sequence(const v1::Sequence& sequence, Expected expected) {
  check_sequence(sequence, catalog_.rail_finder());
  check_put(DocumentKind::kSequence, sequence.name(), expected);
  const std::uint64_t revision =
      store_.put(DocumentKind::kSequence, sequence.name(), sequence.SerializeAsString());
  log_info("stored the sequence {} as revision {}", in_quotes(sequence.name()), revision);
  return publish(make_document(sequence, revision, catalog_.rail_finder()));
}

void Editor::remove(DocumentKind kind, const std::string& name, Expected expected) {
  check_expected(name, catalog_.require(name, kind), expected);
  if (const auto users = catalog_.sequences_using(name); !users.empty()) {
    throw ApiError(reason::kRailInUse, fmt::format("{} cannot be deleted while the sequence {} uses it",
                                                   in_quotes(name), in_quotes(users.front()->name())));
  }
  playbacks_.check_source_removable(name);
  store_.remove(name);
  catalog_.publish(name, nullptr);
  playbacks_.remove_source(name);
  changes_.announce(to_change(name, nullptr));
  log_info("deleted {}", in_quotes(name));
}

v1::PlaybackState Editor::create_playback(const v1::CreatePlaybackRequest& request) {
  check_name(request.name(), "name");
  check_name_free(request.name());
  const DocumentPtr source = catalog_.find(request.source());
  if (!source) {
    throw ApiError(reason::kRailNotFound,
                   fmt::format("there is no rail or sequence named {}", in_quotes(request.source())),
                   "source");
  }
  check_room(playbacks_.created_count(), limits_.playbacks, "created playbacks");
  const SavedPlayback saved = to_saved(request.name(), request.source(), {});
  store_.save_playbacks({&saved, 1});
  return playbacks_.create(request.name(), source->source);
}

void Editor::remove_playback(const Peer& peer, const std::string& name) {
  playbacks_.check_removable(peer, name);
  store_.remove_playback(name);
  playbacks_.remove(name);
}

/// Returns the revision that the put will replace.
DocumentPtr Editor::check_put(DocumentKind kind, const std::string& name, Expected expected) const {
  DocumentPtr old = catalog_.find(name);
  if (!old || old->kind() != kind) check_name_free(name);
  check_expected(name, old, expected);
  if (old) return old;
  const bool rail = kind == DocumentKind::kRail;
  check_room(catalog_.count(kind), rail ? limits_.rails : limits_.sequences, rail ? "rails" : "sequences");
  return nullptr;
}

void Editor::check_name_free(const std::string& name) const {
  const DocumentPtr item = catalog_.find(name);
  if (!item && !playbacks_.contains(name)) return;
  const char* owner = !item ? "playback" : (item->rail ? "rail" : "sequence");
  throw ApiError(reason::kNameTaken,
                 fmt::format("{} is already a {}; rails, sequences and playbacks share one set of names",
                             in_quotes(name), owner),
                 "name");
}

void Editor::check_memory(const BakedRail& rail, const DocumentPtr& old) const {
  const std::size_t freed = old ? old->rail_bytes() : 0;
  const std::size_t total = catalog_.rail_bytes() - freed + rail.memory_bytes;
  if (total > limits_.rail_memory_bytes && rail.memory_bytes > freed) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("with {}, baked rails would take {} bytes of memory; the limit is {}",
                               in_quotes(rail.name()), total, limits_.rail_memory_bytes));
  }
}

DocumentPtr Editor::publish(DocumentPtr item) {
  catalog_.publish(item->name(), item);
  playbacks_.follow(item->source);
  changes_.announce(to_change(item->name(), item));
  return item;
}

}  // namespace camrail
