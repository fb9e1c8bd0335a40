#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "camrail/wire/baked_rail.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/documents/entry_ids.hpp"
#include "server/memory/account.hpp"
#include "server/store/store.hpp"

namespace camrail {

using BakedRailPtr = std::shared_ptr<const BakedRail>;

/// One revision of a rail or of a sequence, ready to use.
struct Document {
  SourcePtr source;
  /// Exactly one of these is set.
  BakedRailPtr rail;
  std::optional<v1::Sequence> sequence;
  Editing editing{};

  DocumentKind kind() const noexcept { return rail ? DocumentKind::kRail : DocumentKind::kSequence; }
  const std::string& name() const noexcept { return source->name(); }
  std::uint64_t revision() const noexcept { return source->revision(); }
  std::size_t memory_bytes() const noexcept { return rail ? rail->memory_bytes : source->memory_bytes(); }

  std::size_t entry_count() const noexcept { return rail ? rail->points.size() : sequence->shots_size(); }

  /// Adds an entry for each point or shot.
  void outline(google::protobuf::RepeatedPtrField<v1::OutlineEntry>& entries) const;

  /// Whether it is a sequence that plays, or looks at, the latest revision of that rail.
  bool follows(std::string_view name) const;

  /// Whether it is what that was put from.
  bool is(const v1::Rail& put) const;
  bool is(const v1::Sequence& put) const;

  /// Its description without the long lists.
  v1::RailInfo rail_summary() const;
  v1::SequenceInfo sequence_summary() const;
};

using DocumentPtr = std::shared_ptr<const Document>;

/// Whatever plays the result keeps `rail` alive.
NamedRail named(const BakedRailPtr& rail);

/// Bakes, and charges the result to `account` for as long as it lives.
std::shared_ptr<BakedRail> bake(v1::Rail source, const Limits& limits, MemoryAccount& account);
std::shared_ptr<BakedRail> keep(BakedRail rail, MemoryAccount& account);

/// `rail` has its revision.
DocumentPtr make_document(BakedRailPtr rail, Editing editing = {});
DocumentPtr make_document(v1::Sequence sequence, std::uint64_t revision, const RailFinder& find,
                          MemoryAccount& account, Editing editing = {});

/// Throws the `ApiError` for a name that is not there, or not of `kind`, unless `document` is of that kind.
void require_kind(const DocumentPtr& document, std::string_view name, DocumentKind kind);

/// Throws `ApiError` if a revision is expected and `latest`, which may be null, is not it.
void check_expected(const std::string& name, const DocumentPtr& latest,
                    std::optional<std::uint64_t> expected);

}  // namespace camrail
