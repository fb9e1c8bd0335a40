#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "camrail/service/catalog.hpp"
#include "camrail/service/rail_editor.hpp"
#include "camrail/service/reply.hpp"
#include "camrail/service/worker_pool.hpp"
#include "camrail/store/store.hpp"
#include "camrail/v1/camrail.pb.h"
#include "camrail/wire/limits.hpp"

namespace camrail {

/// The API, for every door. It sends each request to the thread that should do it. Any thread may call it.
class Service {
 public:
  /// Loads what `store` holds, and is its only user from here on.
  Service(Store& store, const Limits& limits);
  ~Service();

  /// Waits for the slow work that has begun, and drops the rest unanswered. Call it before the doors go.
  void stop();

  /// Answers a request that takes microseconds; false if it is not one. Throws at a refusal.
  bool answer_now(const v1::ClientMessage& request, v1::ServerMessage& answer) const;

  /// Answers any request, from another thread.
  void answer_later(v1::ClientMessage request, const Reply& reply);

  /// Stores a rail on the caller's thread, unless it is stored just so. Only before the doors open.
  void preload(BakedRail rail);

  /// Counts a connection for as long as the result lives. Throws `ApiError` past the limit.
  std::shared_ptr<void> admit();

  const Limits& limits() const noexcept { return limits_; }
  const Catalog& catalog() const noexcept { return catalog_; }
  WorkerPool& workers() noexcept { return workers_; }

 private:
  v1::HelloResponse hello() const;
  void work_on(v1::ClientMessage& request, const Reply& reply);
  void put_rail(v1::PutRailRequest& request, const Reply& reply);
  void delete_rail(const v1::DeleteRailRequest& request, const Reply& reply);

  const Limits limits_;
  const std::uint64_t clock_id_;
  std::atomic<std::size_t> connections_ = 0;
  Catalog catalog_;
  RailEditor editor_;
  WorkerPool store_thread_;
  WorkerPool workers_;
};

}  // namespace camrail
