#include "server/documents/revision_loader.hpp"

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
  if (revision != 0 && history_.find(name, revision)) {
    return load({name, revision}, [this](const std::string& used) { return last_rail(used); });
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
    const auto sequence = read<v1::Sequence>(id);
    for (const v1::Shot& shot : sequence.shots()) rails[shot.rail()] = 0;
  }
  if (rails.size() != rail_revisions.size()) {
    throw InvalidInput("", fmt::format("revision {} of {} has {} rails, not {}", id.revision,
                                       in_quotes(id.name), rails.size(), rail_revisions.size()));
  }
  auto next = rail_revisions.begin();
  for (auto& used : rails) used.second = *next++;
  const DocumentPtr latest = catalog_.find(id.name);
  const auto is_current = [&](const ShotSpec& shot) {
    return rails.at(shot.rail.name) == shot.rail.revision;
  };
  if (latest && latest->revision() == id.revision &&
      std::ranges::all_of(latest->source->shots(), is_current)) {
    return latest->source;
  }
  const RailFinder find = [&](const std::string& used) {
    return named(require(used, rails.at(used), DocumentKind::kRail)->rail);
  };
  return load(id, find)->source;
}

DocumentPtr RevisionLoader::load(const RevisionId& id, const RailFinder& find) {
  if (history_.require(id.name, id.revision).kind == DocumentKind::kRail) return make_document(rail(id));
  return make_document(read<v1::Sequence>(id), id.revision, find, account_);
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

/// An earlier sequence may use a rail that has since been deleted.
NamedRail RevisionLoader::last_rail(const std::string& name) {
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
