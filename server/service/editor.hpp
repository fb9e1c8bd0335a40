#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "camrail/service/change_feed.hpp"
#include "camrail/service/playbacks.hpp"
#include "camrail/store/store.hpp"
#include "camrail/wire/limits.hpp"

namespace camrail {

/// Throws `ApiError` if a revision is expected and `latest`, which may be null, is not it.
void check_expected(const std::string& name, const ItemPtr& latest, std::optional<std::uint64_t> expected);

/// Makes every change to what a name stands for, and keeps the store, the catalog and the playbacks in step:
/// a change is on disk before anyone sees it. For the store's thread only. Refusals throw `ApiError` or
/// `InvalidInput`, and a failing disk `StoreError`.
class Editor {
 public:
  using Expected = std::optional<std::uint64_t>;

  Editor(Store& store, Catalog& catalog, Playbacks& playbacks, ChangeFeed& changes, const Limits& limits)
      : store_(store), catalog_(catalog), playbacks_(playbacks), changes_(changes), limits_(limits) {}

  /// Stores `rail`, whose encoded source is `body`, as a new revision.
  ItemPtr put_rail(BakedRail rail, const std::string& body, Expected expected);
  ItemPtr put_sequence(const v1::Sequence& sequence, Expected expected);

  /// Also removes its playbacks.
  void remove(DocumentKind kind, const std::string& name, Expected expected);

  v1::PlaybackState create_playback(const v1::CreatePlaybackRequest& request);
  void remove_playback(const Peer& peer, const std::string& name);

 private:
  ItemPtr check_put(DocumentKind kind, const std::string& name, Expected expected) const;
  void check_name_free(const std::string& name) const;
  void check_memory(const BakedRail& rail, const ItemPtr& old) const;
  ItemPtr publish(ItemPtr item);

  Store& store_;
  Catalog& catalog_;
  Playbacks& playbacks_;
  ChangeFeed& changes_;
  const Limits& limits_;
};

}  // namespace camrail
