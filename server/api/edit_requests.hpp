#pragma once

#include "server/documents/revision_loader.hpp"
#include "server/sequencer/sequencer.hpp"
#include "server/sessions/reply.hpp"
#include "server/sessions/worker_pool.hpp"

namespace camrail {

/// The requests that need the database. A worker does the baking, and the store's thread the commit.
class EditRequests {
 public:
  EditRequests(Store& store, const RevisionLoader& revisions, Editor& editor, WorkerPool& store_thread,
               const Limits& limits)
      : store_(store), revisions_(revisions), editor_(editor), store_thread_(store_thread), limits_(limits) {}

  /// On a worker. False, with `request` untouched, if it is not one of these. If it throws, `reply` is
  /// unused.
  bool take(v1::ClientMessage& request, const Reply& reply);

 private:
  using Describe = void (*)(const DocumentPtr&, v1::ServerMessage&);

  void put_rail(BakedRail rail, Editor::Expected expected, const Reply& reply, Describe describe);
  void edit_rail(const v1::EditRailRequest& request, const Reply& reply);
  void revert(const v1::RevertRequest& request, const Reply& reply);
  void commit(const v1::ClientMessage& request, const Peer& peer, v1::ServerMessage& answer);
  v1::ListRevisionsResponse list_revisions(const v1::ListRevisionsRequest& request) const;
  v1::Revision label(const v1::LabelRevisionRequest& request);
  RevisionRecord require_kept(const std::string& name, std::uint64_t revision) const;

  Store& store_;
  const RevisionLoader& revisions_;
  Editor& editor_;
  WorkerPool& store_thread_;
  const Limits& limits_;
};

}  // namespace camrail
