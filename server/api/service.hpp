#pragma once

#include <cstdint>

#include "server/api/backups.hpp"
#include "server/api/edit_requests.hpp"
#include "server/api/preview_requests.hpp"
#include "server/documents/revision_loader.hpp"
#include "server/live/outputs.hpp"
#include "server/live/playbacks.hpp"
#include "server/sessions/access.hpp"
#include "server/sessions/connections.hpp"
#include "server/sessions/reply.hpp"
#include "server/sessions/worker_pool.hpp"

namespace camrail {

/// The API, for every door. It sends each request to the thread that should do it. Any thread may call it.
class Service {
 public:
  /// Loads what `store` holds, and is its only user from here on. No frame is sent until `playbacks()` has an
  /// alarm.
  Service(Store& store, const Clock& clock, const Limits& limits, OpenOutput open_output, Access access = {});
  ~Service();

  /// Waits for the slow work that has begun, and drops the rest unanswered. Call it before the doors go.
  void stop();

  /// Deals with a clock probe or an acknowledgement, which wait for nothing; false for any other request.
  bool answer_urgent(Peer& peer, const v1::ClientMessage& request) const;

  /// Answers a read that takes microseconds; false for any other request. Throws at a refusal.
  bool answer_now(Peer& peer, const v1::ClientMessage& request, v1::ServerMessage& answer) const;

  /// Answers any other request, without blocking.
  void answer_later(v1::ClientMessage request, const Reply& reply);

  /// A client is gone: its subscriptions, its control and its backup end.
  void disconnect(const PeerPtr& peer);

  /// Stores a rail or a sequence on the caller's thread, unless it is stored just so. Only before the doors
  /// open.
  void preload(BakedRail rail);
  void preload(const v1::Sequence& sequence);

  /// For Prometheus.
  std::string metrics_text();

  const Access& access() const noexcept { return access_; }
  Metrics& metrics() noexcept { return metrics_; }
  const Limits& limits() const noexcept { return limits_; }
  const Catalog& catalog() const noexcept { return catalog_; }
  Connections& connections() noexcept { return connections_; }
  Playbacks& playbacks() noexcept { return playbacks_; }
  WorkerPool& workers() noexcept { return workers_; }

 private:
  v1::HelloResponse hello(Peer& peer, const v1::HelloRequest& request) const;
  void work_on(v1::ClientMessage& request, const Reply& reply);

  const Clock& clock_;
  const Limits limits_;
  const std::uint64_t clock_id_;
  const Access access_;
  Metrics metrics_;
  Connections connections_;
  Catalog catalog_;
  RevisionLoader revisions_;
  WorkerPool store_thread_;
  PlaybackSaver saver_;
  Playbacks playbacks_;
  ChangeFeed changes_;
  Editor editor_;
  EditRequests edits_;
  PreviewRequests previews_;
  Outputs outputs_;
  Backups backups_;
  WorkerPool workers_;
};

}  // namespace camrail
