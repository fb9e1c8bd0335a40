// The sequencer's steps for rails, sequences, labels and the set.
#include <deque>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/file_set.hpp"
#include "server/sequencer/sequencer.hpp"
#include "server/sequencer/stored_editing.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {

/// A put, as far as it has been found valid.
struct Sequencer::Additions {
  /// The new revisions, each with its record; then the stored sequences that use one of the rails.
  std::vector<DocumentPtr> documents;
  std::vector<RevisionRecord> records;
  std::map<std::string, DocumentPtr> by_name;
  std::deque<std::string> bodies;
  std::vector<Write> writes;
  Growth growth;
  Stored stored;

  void add(const DocumentPtr& document, const RevisionRecord& record, std::string_view body,
           const DocumentPtr& old) {
    by_name.emplace(document->name(), documents.emplace_back(document));
    writes.emplace_back(writes::AddRevision{document->name(), records.emplace_back(record), body});
    writes.emplace_back(editing_row(*document));
    if (!old) ++(document->rail ? growth.rails : growth.sequences);
    growth.bytes += document->memory_bytes() - (old ? old->memory_bytes() : 0);
  }

  RailFinder rail_finder(RevisionLoader& revisions) const {
    return [this, kept = revisions.rail_finder()](const std::string& name, std::uint64_t held) {
      const auto found = by_name.find(name);
      return held == 0 && found != by_name.end() && found->second->rail ? named(found->second->rail)
                                                                        : kept(name, held);
    };
  }
};

Sequencer::Step Sequencer::validate(Put& put) {
  const auto additions = std::make_shared<Additions>();
  for (PutRail& one : put.rails) blaming_entry(one.entry, one.rail->name(), [&] { add(one, *additions); });
  for (const PutSequence& one : put.sequences)
    blaming_entry(one.entry, one.sequence.name(), [&] { add(one, *additions); });
  additions->stored.documents = additions->documents;
  remake_users(put, *additions);
  return {std::move(additions->writes), [this, additions] { return publish(*additions); }};
}

/// The sequences that follow a rail go on to its new revision. One with a label stays as it is, and a copy of
/// it does so.
void Sequencer::remake_users(const Put& put, Additions& additions) {
  std::vector<DocumentPtr> users;
  for (const PutRail& one : put.rails) {
    for (const DocumentPtr& user : show_.catalog.sequences_using(one.rail->name())) {
      if (user->follows(one.rail->name()) && additions.by_name.emplace(user->name(), user).second)
        users.push_back(user);
    }
  }
  const auto labelled = [&](const DocumentPtr& user) {
    return show_.history.require(user->name(), user->revision()).rails != nullptr;
  };
  std::ranges::stable_partition(users, labelled);
  for (const DocumentPtr& user : users) {
    try {
      if (labelled(user)) {
        add_sequence(*user->sequence, {user->editing.ids}, additions);
      } else {
        additions.documents.push_back(make_document(*user->sequence, user->revision(),
                                                    additions.rail_finder(show_.revisions), show_.account,
                                                    user->editing));
      }
    } catch (const InvalidInput& fault) {
      throw InvalidInput(
          "points", fmt::format("do not suit the sequence {}: {}", in_quotes(user->name()), fault.what()));
    }
    constexpr std::size_t kMostWarnings = 100;
    const Source& now = *additions.documents.back()->source;
    auto& warnings = additions.stored.warnings;
    for (std::size_t shot = 0; shot < now.shots().size() && warnings.size() < kMostWarnings; ++shot) {
      if (auto warning = shortening(now, shot, user->source->fits()[shot].length_s))
        warnings.emplace(now.shots()[shot].rail.name, std::move(*warning));
    }
  }
}

void Sequencer::add(PutRail& put, Additions& additions) {
  const std::string& name = put.rail->name();
  check_put(DocumentKind::kRail, name, put.expected, put.rail->memory_bytes, additions.growth);
  const RevisionRecord record = next_revision(DocumentKind::kRail, name, put.body.size());
  put.rail->info.set_revision(record.revision);
  const DocumentPtr old = show_.catalog.find(name);
  put.editing.ids.resize(put.rail->points.size());
  additions.add(make_document(put.rail, settled(std::move(put.editing), record.revision,
                                                old ? old->editing : Editing{})),
                record, put.body, old);
}

void Sequencer::add(const PutSequence& put, Additions& additions) {
  const std::string& name = put.sequence.name();
  check_sequence(put.sequence, additions.rail_finder(show_.revisions));
  check_put(DocumentKind::kSequence, name, put.expected, 0, additions.growth);
  add_sequence(put.sequence, put.editing, additions);
}

void Sequencer::add_sequence(const v1::Sequence& sequence, Editing editing, Additions& additions) {
  const std::string& name = sequence.name();
  const std::string& body = additions.bodies.emplace_back(sequence.SerializeAsString());
  const RevisionRecord record = next_revision(DocumentKind::kSequence, name, body.size());
  const DocumentPtr old = show_.catalog.find(name);
  editing.ids.resize(sequence.shots_size());
  const DocumentPtr document =
      make_document(sequence, record.revision, additions.rail_finder(show_.revisions), show_.account,
                    settled(std::move(editing), record.revision, old ? old->editing : Editing{}));
  check_put(DocumentKind::kSequence, name, {}, document->memory_bytes(), additions.growth);
  additions.add(document, record, body, old);
}

Sequencer::Step Sequencer::validate(DeleteDocument& removal) {
  const std::string& name = removal.name;
  check_expected(name, show_.catalog.require(name, removal.kind), removal.expected);
  if (const auto users = show_.catalog.sequences_using(name); !users.empty()) {
    throw ApiError(reason::kRailInUse, fmt::format("{} cannot be deleted while the sequence {} uses it",
                                                   in_quotes(name), in_quotes(users.front()->name())));
  }
  std::vector<std::string> playbacks = show_.playbacks.names_on(name);
  // Its own may yet be made, until it is out of the catalog.
  playbacks.push_back(name);
  std::vector<Write> writes{writes::MarkDeleted{name}};
  for (const std::string& playback : playbacks) {
    show_.outputs.check_unsent(playback, name);
    writes.emplace_back(writes::Drop{{Table::kPlaybacks, playback}});
  }
  return {std::move(writes), [this, name, playbacks = std::move(playbacks)] {
            show_.catalog.publish(name, nullptr);
            show_.history.set_latest(name, 0);
            holds_.set_sequence(name, nullptr);
            for (const std::string& playback : playbacks) remove_playback(playback, name);
            show_.changes.announce(to_change(name, nullptr));
            log_info("deleted {}", in_quotes(name));
            return Outcome{};
          }};
}

Sequencer::Step Sequencer::validate(LabelRevision& label) {
  const History::Entry entry = show_.history.require(label.id.name, label.id.revision);
  const RevisionId id{label.id.name, entry.revision};
  std::vector<Write> writes{writes::SetLabel{id, label.label}};
  FrozenRails rails = label.label.empty() ? nullptr : entry.rails;
  if (entry.rails && !rails) writes.emplace_back(writes::Drop{{Table::kAssets, frozen_asset(id)}});
  if (entry.kind == DocumentKind::kSequence && !label.label.empty() && !rails) {
    rails = show_.revisions.rails_now(id);
    if (show_.account.bytes(Use::kShow) + show_.catalog.memory_bytes() + memory_of(rails) >
        show_.account.most_bytes())
      show_.account.refuse(Use::kShow, memory_of(rails));
    writes.emplace_back(frozen_row(id, rails));
  }
  return {std::move(writes), [this, id, text = label.label, rails] {
            show_.history.set_label(id, text, rails);
            return Outcome{show_.history.require(id.name, id.revision)};
          }};
}

std::string frozen_asset(const RevisionId& sequence) {
  return fmt::format("rails of {} {}", sequence.name, sequence.revision);
}

Row frozen_row(const RevisionId& sequence, const FrozenRails& rails) {
  return {Table::kAssets, frozen_asset(sequence), version_of(sequence.revision, *rails).SerializeAsString(),
          "", sequence.revision};
}

Sequencer::Step Sequencer::validate(PutSet& put) {
  v1::SetInfo info;
  info.set_revision(store_.last_revision(Table::kAssets, kSetAsset) + 1);
  info.set_size_bytes(put.glb.size());
  Step step{{}, [this, info] {
              v1::Change change;
              change.set_set_revision(info.revision());
              show_.changes.announce(change);
              return Outcome{info};
            }};
  step.writes.emplace_back(Row{Table::kAssets, kSetAsset, std::move(put.glb), "", info.revision()});
  return step;
}

void Sequencer::check_put(DocumentKind kind, const std::string& name, Expected expected,
                          std::size_t least_bytes, const Growth& with) const {
  const DocumentPtr old = show_.catalog.find(name);
  if (!old || old->kind() != kind) check_name_free(name);
  check_expected(name, old, expected);
  const Limits& limits = show_.limits;
  const bool rail = kind == DocumentKind::kRail;
  if (!old)
    check_room(show_.catalog.count(kind) + (rail ? with.rails : with.sequences),
               rail ? limits.rails : limits.sequences, rail ? "rails" : "sequences");
  // The latest revisions stay within the limit, and leave the reserve to whatever passes.
  const std::size_t freed = old ? old->memory_bytes() : 0;
  const std::size_t total = show_.catalog.memory_bytes() + with.bytes + least_bytes - freed;
  if (least_bytes > freed && total > limits.rail_memory_bytes) {
    throw ApiError(
        reason::kLimitExceeded,
        fmt::format("with {}, rails and sequences would take at least {} bytes of memory; the limit is {} "
                    "(--max-rail-memory-bytes)",
                    in_quotes(name), total, limits.rail_memory_bytes));
  }
  // Small puts pass every other check, and their index alone could fill the reserve.
  if (show_.account.bytes(Use::kShow) + total > show_.account.most_bytes())
    show_.account.refuse(Use::kShow, least_bytes);
}

void Sequencer::check_name_free(const std::string& name) const {
  const DocumentPtr document = show_.catalog.find(name);
  if (!document && !show_.playbacks.contains(name)) return;
  const char* owner = !document ? "playback" : (document->rail ? "rail" : "sequence");
  throw ApiError(reason::kNameTaken,
                 fmt::format("{} is already a {}; rails, sequences and playbacks share one set of names",
                             in_quotes(name), owner),
                 "name");
}

/// A name's numbers never repeat, even after a delete.
RevisionRecord Sequencer::next_revision(DocumentKind kind, const std::string& name,
                                        std::size_t size_bytes) const {
  return {store_.last_revision(Table::kRevisions, name) + 1, kind, show_.clock.unix_ms(), size_bytes};
}

Outcome Sequencer::publish(const Additions& additions) {
  const std::vector put(additions.documents.begin(),
                        additions.documents.begin() + std::ssize(additions.records));
  for (std::size_t i = 0; i < put.size(); ++i) {
    if (put[i]->rail) show_.revisions.share(put[i]->rail);
    show_.history.add(put[i]->name(), additions.records[i]);
    show_.history.set_latest(put[i]->name(), put[i]->revision());
    log_info("stored the {} {} as revision {}", put[i]->rail ? "rail" : "sequence", in_quotes(put[i]->name()),
             put[i]->revision());
  }
  for (const DocumentPtr& document : additions.documents) {
    show_.catalog.publish(document->name(), document);
    if (document->sequence) holds_.set_sequence(document->name(), document->source);
    show_.playbacks.follow(document->source);
    show_.changes.announce(to_change(document->name(), document));
  }
  // A playback comes by a revision only from the catalog or through here. So none can now come by one that
  // it does not already hold.
  collect_playbacks();
  for (const DocumentPtr& document : put) {
    for (RevisionId& id : show_.history.prune(document->name())) {
      owed_.emplace_back(writes::Drop{{Table::kRevisions, std::move(id.name), id.revision}});
    }
  }
  if (!owed_.empty()) show_.playbacks.save_soon();
  for (const auto& entry : additions.stored.warnings) log_info("{}", entry.second.message());
  return additions.stored;
}

}  // namespace camrail
