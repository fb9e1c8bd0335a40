// The sequencer's start. A row that cannot be restored is set aside and reported, and never stops the daemon.
#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/live/stored_playback.hpp"
#include "server/sequencer/sequencer.hpp"
#include "server/sequencer/stored_editing.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

constexpr const char* kDamaged = "it fails its checksum";

/// What was wrong with a row, if anything. A failing disk or a lack of memory is not the row's fault, and
/// throws.
template <typename Restore>
std::optional<std::string> fault_of(const Restore& restore) {
  try {
    restore();
    return std::nullopt;
  } catch (const InvalidInput& fault) {
    return fault.what();
  } catch (const ApiError& fault) {
    return fault.what();
  }
}

bool is_among(const std::vector<RowKey>& keys, Table table, const std::string& name,
              std::uint64_t revision = 0) {
  return std::ranges::any_of(keys, [&](const RowKey& key) {
    return key.table == table && key.name == name && key.revision == revision;
  });
}

/// Where it would be had the daemon never stopped.
void carry_on(PlaybackRecord& record, const SourcePtr& latest) {
  PlaybackSnapshot& snapshot = record.snapshot;
  // More than a driver can have made since the save. Its followers did see the camera go elsewhere.
  constexpr std::uint64_t kUnsavedCuts = 1'000'000;
  if (record.driven) {
    for (Leg& leg : snapshot.past) leg.cut += kUnsavedCuts;
    for (Leg& leg : snapshot.planner.plan) leg.cut += kUnsavedCuts;
    record.change += kUnsavedCuts;
  }
  // An edit is on disk before its playbacks' states are.
  Playback playback(snapshot);
  if (!latest_in(snapshot)->same_version(*latest)) playback.follow(latest, snapshot.now_ns);
  snapshot = playback.snapshot();
}

/// Paused where it was at `alive_ns`, with no queue.
void pause(PlaybackRecord& record, const SourcePtr& latest, std::int64_t alive_ns, std::int64_t now_ns) {
  Playback playback(record.snapshot);
  playback.advance(alive_ns);
  record = {.name = record.name,
            .snapshot = Playback(latest, playback.resting_place(), now_ns).snapshot(),
            .listed = record.listed};
}

}  // namespace

Sequencer::Sequencer(Store& store, Show& show, Start start)
    : store_(store), show_(show), standby_(start == Start::kStandby) {
  const bool resume = start != Start::kPaused;
  if (standby_) show.playbacks.stand_by();
  const std::vector<RowKey> damaged = store.damaged();
  const auto asset = [&](const char* name) {
    return is_among(damaged, Table::kAssets, name)
               ? AssetPart{}
               : store.read_asset(name, 0, std::numeric_limits<std::size_t>::max());
  };
  const std::string mark = asset(kClockAsset).bytes;
  const std::optional<std::int64_t> alive_ns = ServerClock::time_of(mark);
  if (resume && alive_ns) show.clock.resume(mark, asset(kIdentityAsset).revision);
  for (const RowKey& key : damaged) {
    if (key.table == Table::kAssets) set_aside(key, kDamaged);
  }
  owed_.emplace_back(Row{.name = kIdentityAsset, .revision = show.clock.id()});
  // What a lone daemon does to a node's data is no part of the cluster's show.
  owed_.emplace_back(writes::Drop{{Table::kAssets, kMemberAsset}});

  restore_documents(damaged);
  saved_house_ = asset(kHouseAsset).bytes;
  if (resume && alive_ns) fault_of([&] { show.house.adopt(saved_house_); });
  const std::vector<Row> playbacks = store.rows(Table::kPlaybacks);
  std::vector<std::string> unindexed;
  if (is_among(damaged, Table::kAssets, TakeBook::kIndexAsset))
    std::ranges::transform(playbacks, std::back_inserter(unindexed), &Row::name);
  const std::string index = asset(TakeBook::kIndexAsset).bytes;
  standby_ ? takes_.note_index(index) : takes_.take_up(takes_.restore(index, unindexed), {});
  for (const Row& row : playbacks) {
    restore_playback(row, is_among(damaged, Table::kPlaybacks, row.name), resume, alive_ns);
  }
  for (const Row& row : store.rows(Table::kOutputs))
    restore_output(row, is_among(damaged, Table::kOutputs, row.name));
  if (standby_) {
    owed_.clear();
    for (const v1::SetAside& row : set_aside_) faults_[row.kind() + " " + row.name()] = row.cause();
  }
  show.revisions.drop_recent();
  show.account.allow_what_is_held();
}

/// A name whose latest revision cannot be restored counts as deleted: an earlier one would be another shot.
void Sequencer::restore_documents(const std::vector<RowKey>& damaged) {
  std::vector<RevisionId> labelled;
  store_.for_each_revision([&](std::string_view name, RevisionRecord record) {
    if (record.kind == DocumentKind::kSequence && !record.label.empty())
      labelled.push_back({std::string(name), record.revision});
    show_.history.add(name, std::move(record));
  });
  for (const RowKey& key : damaged) {
    if (key.table != Table::kRevisions) continue;
    show_.history.remove({key.name, key.revision});
    set_aside(key, kDamaged);
  }
  restore_labels(labelled, damaged);
  std::vector<RevisionId> latest = store_.latest();
  std::ranges::stable_partition(latest, [&](const RevisionId& id) {
    const auto entry = show_.history.find(id.name, id.revision);
    return !entry || entry->kind == DocumentKind::kRail;
  });
  for (const RevisionId& id : latest) {
    const auto fault = fault_of([&] {
      const auto document =
          std::make_shared<Document>(*show_.revisions.load(id, show_.revisions.rail_finder()));
      document->editing = read_editing(store_, *document);
      show_.catalog.publish(id.name, document);
      if (document->sequence) holds_.set_sequence(id.name, document->source);
      show_.history.set_latest(id.name, id.revision);
    });
    if (!fault) continue;
    owed_.emplace_back(writes::MarkDeleted{id.name});
    // It stays in the history too, since it may only lack a rail that a revert can bring back.
    if (!is_among(damaged, Table::kRevisions, id.name, id.revision)) {
      set_aside({Table::kRevisions, id.name, id.revision}, *fault, /*keep_row=*/true);
    }
  }
}

/// A label from format 2 has no rails on record, so it keeps those that it plays today.
void Sequencer::restore_labels(const std::vector<RevisionId>& sequences, const std::vector<RowKey>& damaged) {
  for (const RevisionId& id : sequences) {
    fault_of([&] {
      const std::string label = show_.history.require(id.name, id.revision).label;
      const AssetPart row = store_.read_asset(frozen_asset(id), 0, std::numeric_limits<std::size_t>::max());
      v1::SourceVersion version;
      if (row.revision == 0 || is_among(damaged, Table::kAssets, frozen_asset(id)) ||
          !version.ParseFromString(row.bytes)) {
        const FrozenRails rails = show_.revisions.rails_now(id);
        owed_.emplace_back(frozen_row(id, rails));
        return show_.history.set_label(id, label, rails);
      }
      const auto rails = std::make_shared<std::vector<RailUse>>();
      for (const v1::RailRevision& rail : version.rails())
        rails->push_back({rail.name(), rail.held(), rail.revision()});
      show_.history.set_label(id, label, rails);
    });
  }
}

/// If its source is there, a playback that cannot be restored is made anew from what can be read of it.
void Sequencer::restore_playback(const Row& row, bool damaged, bool resume,
                                 std::optional<std::int64_t> alive_ns) {
  const RowKey key{Table::kPlaybacks, row.name};
  const DocumentPtr document = show_.catalog.find(row.source);
  if (!document)
    return set_aside(key, fmt::format("there is no rail or sequence named {}", in_quotes(row.source)));
  if (row.name != row.source && show_.catalog.find(row.name)) return set_aside(key, "its name is taken");
  const std::int64_t now_ns = show_.clock.now_ns();
  const auto fault = fault_of([&] {
    if (damaged) throw InvalidInput("", kDamaged);
    PlaybackRecord record = to_record(row, show_.revisions, now_ns);
    // With no mark, its times may be of another clock.
    const bool goes_on = resume && alive_ns;
    // A standby must count cuts as the leader does.
    record.driven = record.driven && !standby_;
    goes_on ? carry_on(record, document->source)
            : pause(record, document->source, alive_ns.value_or(0), now_ns);
    if (goes_on && record.listed) resumed_.insert(row.name);
    if (standby_) holds_.set(row.name, to_stored(record).holds);
    show_.playbacks.add(std::move(record), /*saved=*/false);
  });
  if (!fault) return;
  set_aside(key, *fault);
  RestingPlace place;
  if (!damaged) fault_of([&] { place = salvage(row); });
  show_.playbacks.add({row.name, Playback(document->source, place, now_ns).snapshot()}, /*saved=*/false);
}

void Sequencer::restore_output(const Row& row, bool damaged) {
  const auto fault = fault_of([&] {
    v1::Output settings;
    if (damaged) throw InvalidInput("", kDamaged);
    if (!settings.ParseFromString(row.body) || settings.name() != row.name)
      throw InvalidInput("", "it does not parse");
    show_.outputs.start(show_.outputs.reopen(std::move(settings)));
  });
  if (fault) set_aside({Table::kOutputs, row.name}, *fault);
}

void Sequencer::set_aside(const RowKey& key, const std::string& cause, bool keep_row) {
  constexpr std::size_t kMostReported = 100;
  // In the order of `Table`.
  constexpr std::array kKinds{"revision", "playback", "output", "asset"};
  const char* const kind = kKinds[static_cast<std::size_t>(key.table)];
  log_error("set aside {} {}: {}",
            key.revision != 0 ? fmt::format("revision {} of", key.revision) : fmt::format("the {}", kind),
            in_quotes(key.name), cause);
  owed_.emplace_back(writes::SetAside{key, cause, show_.clock.unix_ms()});
  if (!keep_row) owed_.emplace_back(writes::Drop{key});
  if (set_aside_.size() == kMostReported) return;
  v1::SetAside& report = set_aside_.emplace_back();
  report.set_kind(kind);
  report.set_name(key.name);
  report.set_revision(key.revision);
  report.set_cause(cause);
}

}  // namespace camrail
