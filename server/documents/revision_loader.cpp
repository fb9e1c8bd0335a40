#include "server/documents/revision_loader.hpp"

#include "camrail/wire/source_convert.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

constexpr std::size_t kRecentRails = 4;

}  // namespace

DocumentPtr RevisionLoader::require(const std::string& name, std::uint64_t revision) {
  DocumentPtr latest = catalog_.find(name);
  if (latest && (revision == 0 || revision == latest->revision())) return latest;
  if (const auto entry = revision != 0 ? history_.find(name, revision) : std::nullopt) {
    return load({name, revision}, [&](const std::string& used, std::uint64_t held) {
      return held != 0 ? kept_rail({used, held}) : earlier_rail(used, entry->rails);
    });
  }
  if (!latest) require_kind(nullptr, name, DocumentKind::kRail);
  throw ApiError(reason::kRevisionNotFound,
                 fmt::format("revision {} of {} is not kept; the latest is {}", revision, in_quotes(name),
                             latest->revision()),
                 "revision");
}

DocumentPtr RevisionLoader::require(const std::string& name, std::uint64_t revision, DocumentKind kind) {
  DocumentPtr document = revision == 0 ? catalog_.find(name) : require(name, revision);
  require_kind(document, name, kind);
  return document;
}

SourcePtr RevisionLoader::require(const RevisionId& id, std::span<const std::uint64_t> rail_revisions) {
  std::map<std::string, std::uint64_t> rails;
  if (history_.require(id.name, id.revision).kind == DocumentKind::kSequence) {
    for (const auto& [name, held] : rails_named_in(read<v1::Sequence>(id))) {
      if (held == 0) rails[name] = 0;
    }
  }
  if (rails.size() != rail_revisions.size()) {
    throw InvalidInput("", fmt::format("revision {} of {} has {} rails, not {}", id.revision,
                                       in_quotes(id.name), rails.size(), rail_revisions.size()));
  }
  auto next = rail_revisions.begin();
  for (auto& used : rails) used.second = *next++;
  const DocumentPtr latest = catalog_.find(id.name);
  const auto is_current = [&](const RailUse& rail) {
    return rail.held || rails.at(rail.name) == rail.revision;
  };
  if (latest && latest->revision() == id.revision &&
      std::ranges::all_of(latest->source->rails(), is_current)) {
    return latest->source;
  }
  const RailFinder find = [&](const std::string& used, std::uint64_t held) {
    return kept_rail({used, held != 0 ? held : rails.at(used)});
  };
  return load(id, find)->source;
}

DocumentPtr RevisionLoader::load(const RevisionId& id, const RailFinder& find) {
  if (history_.require(id.name, id.revision).kind == DocumentKind::kRail) return make_document(rail(id));
  return make_document(read<v1::Sequence>(id), id.revision, find, account_);
}

RailFinder RevisionLoader::rail_finder() {
  return [this](const std::string& name, std::uint64_t held) {
    return held != 0 ? kept_rail({name, held}) : named(catalog_.require(name, DocumentKind::kRail)->rail);
  };
}

FrozenRails RevisionLoader::rails_now(const RevisionId& sequence) const {
  const auto rails = std::make_shared<std::vector<RailUse>>();
  for (const auto& [name, held] : rails_named_in(read<v1::Sequence>(sequence))) {
    const auto entry = history_.find(name, held);
    if (entry && entry->kind == DocumentKind::kRail) rails->push_back({name, held != 0, entry->revision});
  }
  return rails;
}

void RevisionLoader::share(const BakedRailPtr& rail) {
  const std::lock_guard lock(mutex_);
  baked_[{rail->name(), rail->revision()}] = rail;
  if (baked_.size() < sweep_at_) return;
  std::erase_if(baked_, [](const auto& entry) { return entry.second.expired(); });
  sweep_at_ = 2 * baked_.size();
}

bool RevisionLoader::drop_recent() {
  std::deque<BakedRailPtr> freed_after_unlock;
  const std::lock_guard lock(mutex_);
  freed_after_unlock.swap(recent_);
  return !freed_after_unlock.empty();
}

BakedRailPtr RevisionLoader::rail(const RevisionId& id) {
  for (;; checkpoint()) {
    std::unique_lock lock(mutex_);
    const auto found = baked_.find(id);
    if (BakedRailPtr alive = found == baked_.end() ? nullptr : found->second.lock()) return alive;
    if (baking_.insert(id).second) break;
    baking_ended_.wait_for(lock, std::chrono::milliseconds(20));
  }
  const auto end_baking = [&](const RevisionId*) {
    const std::lock_guard lock(mutex_);
    baking_.erase(id);
    baking_ended_.notify_all();
  };
  const std::unique_ptr<const RevisionId, decltype(end_baking)> however_it_ends(&id, end_baking);
  return bake_anew(id);
}

BakedRailPtr RevisionLoader::bake_anew(const RevisionId& id) {
  const Limits unlimited{.points_per_rail = std::numeric_limits<std::size_t>::max()};
  const Scratch scratch;
  const std::shared_ptr<BakedRail> baked = bake(read<v1::Rail>(id), unlimited, account_);
  baked->info.set_revision(id.revision);
  share(baked);
  BakedRailPtr freed_after_unlock;
  const std::lock_guard lock(mutex_);
  recent_.push_back(baked);
  if (recent_.size() > kRecentRails) {
    freed_after_unlock = std::move(recent_.front());
    recent_.pop_front();
  }
  return baked;
}

NamedRail RevisionLoader::kept_rail(const RevisionId& id) {
  if (history_.require(id.name, id.revision).kind == DocumentKind::kRail) return named(rail(id));
  throw ApiError(reason::kRailNotFound,
                 fmt::format("revision {} of {} is a sequence, not a rail", id.revision, in_quotes(id.name)));
}

/// An earlier sequence may use a rail that has since been deleted.
NamedRail RevisionLoader::earlier_rail(const std::string& name, const FrozenRails& frozen) {
  if (frozen) {
    const auto kept =
        std::ranges::find_if(*frozen, [&](const RailUse& use) { return use.name == name && !use.held; });
    if (kept != frozen->end()) return kept_rail({name, kept->revision});
  }
  const DocumentPtr latest = catalog_.find(name);
  if (const auto last = latest ? std::nullopt : history_.find(name, 0);
      last && last->kind == DocumentKind::kRail) {
    return named(rail({name, last->revision}));
  }
  require_kind(latest, name, DocumentKind::kRail);
  return named(latest->rail);
}

template <typename Message>
Message RevisionLoader::read(const RevisionId& id) const {
  // A point takes 11 bytes or more, and as objects 15 times that.
  constexpr std::size_t kGrowth = 16;
  checkpoint(kGrowth * history_.require(id.name, id.revision).size_bytes);
  const std::optional<std::string> body = store_.read(id);
  // It may have been pruned a moment ago.
  if (!body) history_.require(id.name, id.revision);
  Message message;
  if (body && message.ParseFromString(*body) && message.name() == id.name) return message;
  throw ApiError(reason::kStorageFailed,
                 fmt::format("revision {} of {} does not parse", id.revision, in_quotes(id.name)));
}

}  // namespace camrail
