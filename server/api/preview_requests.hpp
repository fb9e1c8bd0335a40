#pragma once

#include "server/documents/revision_loader.hpp"
#include "server/live/change_feed.hpp"

namespace camrail {

/// What an editor or a viewer needs besides stored rails: drafts, and the set. For workers.
class PreviewRequests {
 public:
  PreviewRequests(Store& store, const RevisionLoader& revisions, ChangeFeed& changes, const Limits& limits)
      : store_(store), revisions_(revisions), changes_(changes), limits_(limits) {}

  /// False, with `request` untouched, if it is not one of these. Throws at a refusal.
  bool answer(v1::ClientMessage& request, v1::ServerMessage& answer);

 private:
  v1::PreviewRailResponse preview(v1::PreviewRailRequest& request) const;
  v1::SetInfo put_set(const std::string& glb);
  v1::GetSetResponse get_set(const v1::GetSetRequest& request) const;

  Store& store_;
  const RevisionLoader& revisions_;
  ChangeFeed& changes_;
  const Limits& limits_;
};

}  // namespace camrail
