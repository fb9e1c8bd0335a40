#include "server/documents/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "camrail/wire/api_error.hpp"

namespace camrail {

v1::RailInfo Document::rail_summary() const {
  v1::RailInfo info = rail->info;
  info.clear_markers();
  return info;
}

v1::SequenceInfo Document::sequence_summary() const {
  v1::SequenceInfo info = describe(*sequence, *source);
  info.clear_shot_starts_s();
  info.clear_markers();
  return info;
}

DocumentPtr make_document(BakedRail rail, std::uint64_t revision) {
  rail.info.set_revision(revision);
  auto source = std::make_shared<const Source>(named(rail));
  return std::make_shared<const Document>(Document{std::move(source), std::move(rail), std::nullopt});
}

DocumentPtr make_document(v1::Sequence sequence, std::uint64_t revision, const RailFinder& find) {
  SourcePtr source = to_source(sequence, revision, find);
  return std::make_shared<const Document>(Document{std::move(source), std::nullopt, std::move(sequence)});
}

void require_kind(const DocumentPtr& item, std::string_view name, DocumentKind kind) {
  if (item && item->kind() == kind) return;
  const bool rail = kind == DocumentKind::kRail;
  const char* wanted = rail ? "rail" : "sequence";
  throw ApiError(
      rail ? reason::kRailNotFound : reason::kSequenceNotFound,
      item ? fmt::format("{} is a {}, not a {}", in_quotes(name), rail ? "sequence" : "rail", wanted)
           : fmt::format("there is no {} named {}", wanted, in_quotes(name)));
}

DocumentPtr Catalog::find(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  for (const Items* some : {&rails_, &sequences_}) {
    if (const auto found = some->find(name); found != some->end()) return found->second;
  }
  return nullptr;
}

DocumentPtr Catalog::require(std::string_view name, DocumentKind kind) const {
  DocumentPtr item = find(name);
  require_kind(item, name, kind);
  return item;
}

RailFinder Catalog::rail_finder() const {
  return [this](const std::string& name) { return named(*require(name, DocumentKind::kRail)->rail); };
}

std::vector<DocumentPtr> Catalog::after(std::string_view name, DocumentKind kind, std::size_t count) const {
  std::vector<DocumentPtr> found;
  const std::lock_guard lock(mutex_);
  const Items& all = items(kind);
  for (auto next = all.upper_bound(name); next != all.end() && found.size() < count; ++next) {
    found.push_back(next->second);
  }
  return found;
}

std::vector<DocumentPtr> Catalog::sequences_using(std::string_view rail) const {
  auto sequences = after("", DocumentKind::kSequence, std::numeric_limits<std::size_t>::max());
  std::erase_if(sequences, [rail](const DocumentPtr& item) {
    return std::ranges::none_of(item->source->shots(),
                                [rail](const ShotSpec& shot) { return shot.rail.name == rail; });
  });
  return sequences;
}

std::size_t Catalog::count(DocumentKind kind) const {
  const std::lock_guard lock(mutex_);
  return items(kind).size();
}

std::size_t Catalog::rail_bytes() const {
  const std::lock_guard lock(mutex_);
  return rail_bytes_;
}

void Catalog::publish(const std::string& name, DocumentPtr item) {
  Items::node_type old;  // Freed after the lock, as a large rail takes milliseconds.
  const std::lock_guard lock(mutex_);
  old = rails_.extract(name);
  if (!old) old = sequences_.extract(name);
  if (old) rail_bytes_ -= old.mapped()->rail_bytes();
  if (!item) return;
  rail_bytes_ += item->rail_bytes();
  Items& home = item->rail ? rails_ : sequences_;
  home.emplace(name, std::move(item));
}

}  // namespace camrail
