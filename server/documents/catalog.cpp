#include "server/documents/catalog.hpp"

#include <algorithm>
#include <limits>
#include <mutex>
#include <utility>

namespace camrail {

DocumentPtr Catalog::find(std::string_view name) const {
  const std::shared_lock lock(mutex_);
  for (const Documents* some : {&rails_, &sequences_}) {
    if (const auto found = some->find(name); found != some->end()) return found->second;
  }
  return nullptr;
}

DocumentPtr Catalog::require(std::string_view name, DocumentKind kind) const {
  DocumentPtr document = find(name);
  require_kind(document, name, kind);
  return document;
}

std::vector<DocumentPtr> Catalog::after(std::string_view name, DocumentKind kind, std::size_t count) const {
  std::vector<DocumentPtr> found;
  const std::shared_lock lock(mutex_);
  const Documents& all = documents(kind);
  for (auto next = all.upper_bound(name); next != all.end() && found.size() < count; ++next) {
    found.push_back(next->second);
  }
  return found;
}

std::vector<DocumentPtr> Catalog::sequences_using(std::string_view rail) const {
  auto sequences = after("", DocumentKind::kSequence, std::numeric_limits<std::size_t>::max());
  std::erase_if(sequences, [rail](const DocumentPtr& document) {
    return std::ranges::none_of(document->source->shots(), [rail](const ShotSpec& shot) {
      return shot.rail.name == rail || (shot.target && shot.target->name == rail);
    });
  });
  return sequences;
}

std::size_t Catalog::count(DocumentKind kind) const {
  const std::shared_lock lock(mutex_);
  return documents(kind).size();
}

std::size_t Catalog::memory_bytes() const {
  const std::shared_lock lock(mutex_);
  return memory_bytes_;
}

void Catalog::publish(const std::string& name, DocumentPtr document) {
  // Freed after the lock, as a large rail takes milliseconds.
  const DocumentPtr old = find(name);
  const std::size_t more_bytes = (document ? document->memory_bytes() : 0) - (old ? old->memory_bytes() : 0);
  const std::lock_guard lock(mutex_);
  rails_.erase(name);
  sequences_.erase(name);
  memory_bytes_ += more_bytes;
  if (!document) return;
  Documents& home = document->rail ? rails_ : sequences_;
  home.emplace(name, std::move(document));
}

}  // namespace camrail
