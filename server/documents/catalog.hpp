#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/wire/baked_rail.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/store/store.hpp"

namespace camrail {

/// One revision of a rail or of a sequence, ready to use.
struct Document {
  SourcePtr source;
  /// Exactly one of these is set.
  std::optional<BakedRail> rail;
  std::optional<v1::Sequence> sequence;

  DocumentKind kind() const noexcept { return rail ? DocumentKind::kRail : DocumentKind::kSequence; }
  const std::string& name() const noexcept { return source->name(); }
  std::uint64_t revision() const noexcept { return source->revision(); }
  std::size_t rail_bytes() const noexcept { return rail ? rail->memory_bytes : 0; }

  /// Its description without the long lists.
  v1::RailInfo rail_summary() const;
  v1::SequenceInfo sequence_summary() const;
};

using DocumentPtr = std::shared_ptr<const Document>;

DocumentPtr make_document(BakedRail rail, std::uint64_t revision);
DocumentPtr make_document(v1::Sequence sequence, std::uint64_t revision, const RailFinder& find);

/// Throws the `ApiError` for a name that is not there, or not of `kind`, unless `item` is of that kind.
void require_kind(const DocumentPtr& item, std::string_view name, DocumentKind kind);

/// The latest revision of every rail and sequence. Any thread may read it; whoever holds an item keeps that
/// revision.
class Catalog {
 public:
  /// Null if there is none.
  DocumentPtr find(std::string_view name) const;

  /// Throws `ApiError` if there is none.
  DocumentPtr require(std::string_view name, DocumentKind kind) const;

  /// Finds the latest of a rail, as `require` does.
  RailFinder rail_finder() const;

  /// Up to `count` items whose names sort after `name`.
  std::vector<DocumentPtr> after(std::string_view name, DocumentKind kind, std::size_t count) const;

  std::vector<DocumentPtr> sequences_using(std::string_view rail) const;

  std::size_t count(DocumentKind kind) const;
  std::size_t rail_bytes() const;

  /// Replaces the item of that name; null removes it.
  void publish(const std::string& name, DocumentPtr item);

 private:
  using Items = std::map<std::string, DocumentPtr, std::less<>>;

  const Items& items(DocumentKind kind) const { return kind == DocumentKind::kRail ? rails_ : sequences_; }

  mutable std::mutex mutex_;
  Items rails_;
  Items sequences_;
  std::size_t rail_bytes_ = 0;
};

}  // namespace camrail
