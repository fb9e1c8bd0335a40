#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "camrail/service/catalog.hpp"
#include "camrail/store/store.hpp"
#include "camrail/wire/limits.hpp"

namespace camrail {

/// Keeps the store and the catalog in step: a change is on disk before anyone sees it.
/// For the store's thread only. Refusals throw `ApiError`, and a failing disk `StoreError`.
class RailEditor {
 public:
  /// Bakes every stored rail into `catalog`, even past `limits`, which apply to edits.
  RailEditor(Store& store, Catalog& catalog, const Limits& limits);

  /// Stores `rail`, whose encoded source is `body`, as a new revision.
  RailPtr put(BakedRail rail, const std::string& body, std::optional<std::uint64_t> expected_revision);

  void remove(const std::string& name, std::optional<std::uint64_t> expected_revision);

 private:
  void check_room(const BakedRail& rail, const RailPtr& old) const;
  RailPtr publish(BakedRail rail, std::uint64_t revision);

  Store& store_;
  Catalog& catalog_;
  const Limits& limits_;
};

}  // namespace camrail
