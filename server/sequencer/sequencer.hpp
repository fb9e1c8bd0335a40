#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "camrail/wire/limits.hpp"
#include "server/live/change_feed.hpp"
#include "server/live/playbacks.hpp"
#include "server/store/store.hpp"

namespace camrail {

/// Throws `ApiError` if a revision is expected and `latest`, which may be null, is not it.
void check_expected(const std::string& name, const DocumentPtr& latest,
                    std::optional<std::uint64_t> expected);

/// Makes every change to what a name stands for, and keeps the store, the catalog and the playbacks in step:
/// a change is on disk before anyone sees it. For the store's thread only. Refusals throw `ApiError` or
/// `InvalidInput`, and a failing disk `StoreError`.
class Editor {
 public:
  using Expected = std::optional<std::uint64_t>;

  Editor(Store& store, Catalog& catalog, Playbacks& playbacks, ChangeFeed& changes, const Limits& limits)
      : store_(store), catalog_(catalog), playbacks_(playbacks), changes_(changes), limits_(limits) {}

  /// Stores `rail`, whose encoded source is `body`, as a new revision.
  DocumentPtr put_rail(BakedRail rail, const std::string& body, Expected expected);
  DocumentPtr put_sequence(const v1::Sequence& sequence, Expected expected);

  /// Also removes its playbacks.
  void remove(DocumentKind kind, const std::string& name, Expected expected);

  v1::PlaybackState create_playback(const v1::CreatePlaybackRequest& request);
  void remove_playback(const Peer& peer, const std::string& name);

 private:
  DocumentPtr check_put(DocumentKind kind, const std::string& name, Expected expected) const;
  void check_name_free(const std::string& name) const;
  void check_memory(const BakedRail& rail, const DocumentPtr& old) const;
  DocumentPtr publish(DocumentPtr item);

  Store& store_;
  Catalog& catalog_;
  Playbacks& playbacks_;
  ChangeFeed& changes_;
  const Limits& limits_;
};

}  // namespace camrail
