#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>

#include "server/documents/catalog.hpp"
#include "server/store/store.hpp"

namespace camrail {

/// Every kept revision: the latest from the catalog, and the others from the store. Any thread may call it,
/// but an earlier revision may have to be read and baked. Refusals throw `ApiError`.
class RevisionLoader {
 public:
  /// Bakes the latest of everything in `store` into `catalog`, whatever the limits on edits are now.
  RevisionLoader(const Store& store, Catalog& catalog);

  const Catalog& catalog() const noexcept { return catalog_; }

  /// A rail or a sequence; `revision` 0 is the latest. An earlier sequence is on today's rails.
  DocumentPtr require(const std::string& name, std::uint64_t revision) const;
  DocumentPtr require(const std::string& name, std::uint64_t revision, DocumentKind kind) const;

  /// Exactly that version, a sequence's rails included.
  SourcePtr require(const std::string& name, const v1::SourceVersion& version) const;

 private:
  DocumentPtr load(const std::string& name, std::uint64_t revision) const;

  const Store& store_;
  const Catalog& catalog_;
  /// The rails that were loaded last, so that paging through one bakes it once.
  mutable std::mutex mutex_;
  mutable std::deque<DocumentPtr> recent_;
};

}  // namespace camrail
