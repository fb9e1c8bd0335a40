#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

#include "server/documents/document.hpp"

namespace camrail {

/// The latest revision of every rail and sequence. Any thread may read it; whoever holds a document keeps
/// that revision.
class Catalog {
 public:
  /// Null if there is none.
  DocumentPtr find(std::string_view name) const;

  /// Whether the latest of its name is that very rail or sequence.
  bool holds(const auto& source) const {
    const DocumentPtr latest = find(source.name());
    return latest && latest->is(source);
  }

  /// Throws `ApiError` if there is none.
  DocumentPtr require(std::string_view name, DocumentKind kind) const;

  /// Up to `count` documents whose names sort after `name`.
  std::vector<DocumentPtr> after(std::string_view name, DocumentKind kind, std::size_t count) const;

  std::vector<DocumentPtr> sequences_using(std::string_view rail) const;

  std::size_t count(DocumentKind kind) const;
  std::size_t memory_bytes() const;

  /// Replaces the document of that name; null removes it. For the sequencer.
  void publish(const std::string& name, DocumentPtr document);

 private:
  using Documents = std::map<std::string, DocumentPtr, std::less<>>;

  const Documents& documents(DocumentKind kind) const {
    return kind == DocumentKind::kRail ? rails_ : sequences_;
  }

  mutable std::shared_mutex mutex_;
  Documents rails_;
  Documents sequences_;
  std::size_t memory_bytes_ = 0;
};

}  // namespace camrail
