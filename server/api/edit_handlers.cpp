// The requests that change rails and sequences, or read their history. Each change is prepared here.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/names.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/file_set.hpp"
#include "camrail/wire/pages.hpp"
#include "camrail/wire/processing.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/api/handlers.hpp"
#include "server/documents/edits.hpp"

namespace camrail::handlers {
namespace {

constexpr std::size_t kRevisionsPerPage = 1000;
constexpr std::size_t kLongestLabel = 128;

template <typename Edit>
Expected expected_revision(const Edit& edit) {
  return edit.has_expected_revision() ? std::optional(edit.expected_revision()) : std::nullopt;
}

/// With no `editing`, it is a whole put.
PutRail prepare(Service& service, std::shared_ptr<BakedRail> rail, Expected expected, Editing editing = {}) {
  std::string body = rail->source().SerializeAsString();
  if (editing.ids.empty())
    editing.ids = ids_after_put(service.show().catalog.find(rail->name()), rail->points);
  return {std::move(rail), std::move(body), expected, {}, std::move(editing)};
}

PutRail prepare(Service& service, v1::Rail source, Expected expected, Editing editing = {}) {
  // No point takes less, even one that repeats the last.
  constexpr std::size_t kLeastBytesPerPoint = 128;
  check_name(source.name(), "name");
  service.sequencer().check_put(DocumentKind::kRail, source.name(), expected,
                                source.points_size() * kLeastBytesPerPoint);
  return prepare(service, bake(std::move(source), service.limits(), service.show().account), expected,
                 std::move(editing));
}

Put alone(PutRail rail) {
  Put put;
  put.rails.push_back(std::move(rail));
  return put;
}

Put alone(PutSequence sequence) {
  Put put;
  put.sequences.push_back(std::move(sequence));
  return put;
}

PutSequence prepare(Service& service, v1::Sequence sequence, Expected expected, Editing editing = {}) {
  check_count(sequence.shots_size(), kMaxShots, "shots");
  if (editing.ids.empty())
    editing.ids = ids_after_put(service.show().catalog.find(sequence.name()), sequence.shots());
  PutSequence put{std::move(sequence), expected, {}, std::move(editing)};
  const RailFinder find = blaming_shots(put.sequence, service.show().revisions.rail_finder());
  for (const auto& [name, held] : rails_named_in(put.sequence)) {
    if (held != 0) put.held.push_back(find(name, held));
  }
  return put;
}

const DocumentPtr& stored_one(const Outcome& made) { return std::get<Stored>(made).documents.front(); }

/// Adds the shots that its put has shortened.
void add_shortened(const Outcome& made, v1::RailInfo& info) {
  const auto [first, end] = std::get<Stored>(made).warnings.equal_range(info.name());
  for (auto entry = first; entry != end; ++entry) *info.add_warnings() = entry->second;
}

void describe_rail(const Outcome& made, v1::RailInfo& out) {
  add_shortened(made, out = stored_one(made)->rail->info);
}

void describe_all(const Outcome& made, v1::PutAllResponse& out) {
  constexpr int kMostWarnings = 10;
  for (const DocumentPtr& document : std::get<Stored>(made).documents) {
    if (!document->rail) {
      *out.add_sequences() = document->sequence_summary();
      continue;
    }
    v1::RailInfo& info = *out.add_rails() = document->rail_summary();
    if (info.warnings_size() > kMostWarnings)
      info.mutable_warnings()->DeleteSubrange(kMostWarnings, info.warnings_size() - kMostWarnings);
    add_shortened(made, info);
  }
}

void describe_edited(const Document& document, v1::EditRailResponse& out) {
  if (document.rail) *out.mutable_info() = document.rail->info;
  if (document.sequence) *out.mutable_sequence() = describe(*document.sequence, *document.source);
}

template <typename Source>
Put edited(Service& service, const v1::EditRailRequest& request, const Document& latest, Source source) {
  Editing editing{latest.editing.ids};
  if (request.key() != 0) editing.keys = {request.key()};
  apply_edits(request, source, editing.ids);
  // Another edit may have come meanwhile. Only the sequencer is to find that, as this one is then served
  // again.
  auto put = prepare(service, std::move(source), {}, std::move(editing));
  put.expected = latest.revision();
  return alone(std::move(put));
}

v1::Revision to_revision(const History::Entry& entry) {
  v1::Revision revision;
  revision.set_revision(entry.revision);
  revision.set_stored_unix_ms(entry.stored_unix_ms);
  revision.set_label(entry.label);
  revision.set_pinned(entry.pins > 0);
  revision.set_size_bytes(entry.size_bytes);
  return revision;
}

}  // namespace

void put_rail(Service& service, Exchange& exchange) {
  v1::PutRailRequest& request = *exchange.request.mutable_put_rail();
  if (!request.has_rail()) throw InvalidInput("rail", "is missing");
  service.submit(exchange,
                 alone(prepare(service, std::move(*request.mutable_rail()), expected_revision(request))),
                 [](Outcome& made, v1::ServerMessage& out) {
                   describe_rail(made, *out.mutable_put_rail()->mutable_info());
                 });
}

void edit_rail(Service& service, Exchange& exchange) {
  const v1::EditRailRequest& request = exchange.request.edit_rail();
  const bool by_index = request.amendments().empty();
  if (by_index && !request.has_expected_revision()) {
    throw InvalidInput("expected_revision", "is missing; an index means nothing without it");
  }
  const DocumentPtr latest = service.show().catalog.find(request.name());
  if (by_index || !latest) require_kind(latest, request.name(), DocumentKind::kRail);
  if (std::ranges::count(latest->editing.keys, request.key()) > 0) {
    describe_edited(*latest, *exchange.answer.mutable_edit_rail());
    return exchange.answer.mutable_edit_rail()->set_repeated(true);
  }
  check_expected(request.name(), latest, expected_revision(request));
  Put put = latest->rail ? edited(service, request, *latest, latest->rail->source())
                         : edited(service, request, *latest, *latest->sequence);
  const auto answer = [](Outcome& made, v1::ServerMessage& out) {
    describe_edited(*stored_one(made), *out.mutable_edit_rail());
    if (stored_one(made)->rail) add_shortened(made, *out.mutable_edit_rail()->mutable_info());
  };
  // Served again, it meets its key or the expected revision, or else merges with what overtook it.
  service.submit(exchange, std::move(put), answer, Service::IfOvertaken::kServeAgain);
}

void process_rail(Service& service, Exchange& exchange) {
  const v1::ProcessRailRequest& request = exchange.request.process_rail();
  if (!request.name().empty()) {
    check_name(request.name(), "name");
    service.sequencer().check_put(DocumentKind::kRail, request.name(), expected_revision(request), 0);
  }
  const DocumentPtr kept =
      service.show().revisions.require(request.rail(), request.revision(), DocumentKind::kRail);
  v1::ProcessRailResponse answer;
  v1::Rail rail = camrail::process_rail(kept->rail->source(), request.steps(), service.limits(), answer);
  rail.set_name(request.name().empty() ? request.rail() : request.name());
  if (request.name().empty()) {
    *answer.mutable_info() = bake(std::move(rail), service.limits()).info;
    *exchange.answer.mutable_process_rail() = std::move(answer);
    return;
  }
  service.submit(exchange, alone(prepare(service, std::move(rail), expected_revision(request))),
                 [answer](Outcome& made, v1::ServerMessage& out) {
                   describe_rail(made, *(*out.mutable_process_rail() = answer).mutable_info());
                 });
}

void delete_rail(Service& service, Exchange& exchange) {
  const v1::DeleteRailRequest& request = exchange.request.delete_rail();
  service.submit(exchange, DeleteDocument{DocumentKind::kRail, request.name(), expected_revision(request)},
                 [](Outcome&, v1::ServerMessage& out) { out.mutable_delete_rail(); });
}

void put_sequence(Service& service, Exchange& exchange) {
  v1::PutSequenceRequest& request = *exchange.request.mutable_put_sequence();
  service.submit(
      exchange, alone(prepare(service, std::move(*request.mutable_sequence()), expected_revision(request))),
      [](Outcome& made, v1::ServerMessage& out) {
        const Document& document = *stored_one(made);
        *out.mutable_put_sequence()->mutable_info() = describe(*document.sequence, *document.source);
      });
}

void put_all(Service& service, Exchange& exchange) {
  constexpr std::size_t kMostAtOnce = 1000;
  v1::PutAllRequest& request = *exchange.request.mutable_put_all();
  if (const std::size_t count = request.rails_size() + request.sequences_size();
      count == 0 || count > kMostAtOnce)
    throw InvalidInput("rails", fmt::format("and sequences have {} entries; they must have from 1 to {}",
                                            count, kMostAtOnce));
  std::set<std::string> names;
  v1::PutAllResponse skipped;
  const auto each_changed = [&](const char* list, auto& sources, auto take) {
    for (int i = 0; i < sources.size(); ++i) {
      const std::string entry = fmt::format("{}[{}]", list, i);
      const std::string name = sources[i].name();
      blaming_entry(entry, name, [&] {
        if (!names.insert(name).second) throw InvalidInput("name", "is that of an earlier entry");
        if (request.skip_unchanged() && service.show().catalog.holds(sources[i]))
          return skipped.add_unchanged(name);
        take(std::move(sources[i])).entry = entry;
      });
    }
  };
  Put put;
  each_changed("rails", *request.mutable_rails(), [&](v1::Rail rail) -> PutRail& {
    return put.rails.emplace_back(prepare(service, std::move(rail), {}));
  });
  each_changed("sequences", *request.mutable_sequences(), [&](v1::Sequence sequence) -> PutSequence& {
    return put.sequences.emplace_back(prepare(service, std::move(sequence), {}));
  });
  service.submit(exchange, std::move(put), [skipped](Outcome& made, v1::ServerMessage& out) {
    describe_all(made, *out.mutable_put_all() = skipped);
  });
}

void delete_sequence(Service& service, Exchange& exchange) {
  const v1::DeleteSequenceRequest& request = exchange.request.delete_sequence();
  service.submit(exchange,
                 DeleteDocument{DocumentKind::kSequence, request.name(), expected_revision(request)},
                 [](Outcome&, v1::ServerMessage& out) { out.mutable_delete_sequence(); });
}

void list_revisions(Service& service, Exchange& exchange) {
  const v1::ListRevisionsRequest& request = exchange.request.list_revisions();
  const Show& show = service.show();
  show.history.require(request.name(), 0);
  const std::uint64_t newest = PageToken::parse(request.page_token(), 0).revision;
  std::vector<History::Entry> entries = show.history.list(request.name(), newest, kRevisionsPerPage + 1);
  v1::ListRevisionsResponse& page = *exchange.answer.mutable_list_revisions();
  if (entries.size() > kRevisionsPerPage) {
    page.set_next_page_token(PageToken{entries.back().revision, 0}.text());
    entries.pop_back();
  }
  for (const History::Entry& entry : entries) *page.add_revisions() = to_revision(entry);
  page.set_deleted(!show.catalog.find(request.name()));
}

void label_revision(Service& service, Exchange& exchange) {
  const v1::LabelRevisionRequest& request = exchange.request.label_revision();
  check_length(request.label(), kLongestLabel, "label");
  service.submit(exchange, LabelRevision{{request.name(), request.revision()}, request.label()},
                 [](Outcome& made, v1::ServerMessage& out) {
                   *out.mutable_label_revision() = to_revision(std::get<History::Entry>(made));
                 });
}

void revert(Service& service, Exchange& exchange) {
  const v1::RevertRequest& request = exchange.request.revert();
  Show& show = service.show();
  const DocumentPtr kept = show.revisions.require(
      request.name(), show.history.require(request.name(), request.revision()).revision);
  const Expected expected = expected_revision(request);
  checkpoint(kept->memory_bytes());
  service.submit(exchange,
                 kept->rail ? alone(prepare(service, keep(*kept->rail, show.account), expected))
                            : alone(prepare(service, *kept->sequence, expected)),
                 [](Outcome& made, v1::ServerMessage& out) {
                   const DocumentPtr& document = stored_one(made);
                   *out.mutable_revert() = to_change(document->name(), document);
                   if (document->rail) add_shortened(made, *out.mutable_revert()->mutable_rail());
                 });
}

}  // namespace camrail::handlers
