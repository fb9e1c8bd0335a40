#pragma once

#include <atomic>
#include <cstdint>
#include <fstream>
#include <mutex>

#include "server/sessions/peer.hpp"
#include "server/store/store.hpp"

namespace camrail {

/// Hands out copies of the database. A copy is a nameless file in the system's temporary folder, so it can be
/// made when the data's disk is full. For workers: it waits for the disk, but holds up no edit.
class Backups {
 public:
  explicit Backups(const Store& store) : store_(store) {}

  /// Throws `ApiError`, `InvalidInput` or `StoreError`.
  v1::BackupResponse read(Peer& peer, const v1::BackupRequest& request);

  /// Whether `peer` has a copy. It does not wait.
  bool held_by(const Peer& peer) const noexcept { return holder_ == peer.number(); }

  /// Frees the copy of a client that has gone.
  void release(const Peer& peer);

 private:
  void copy_for(Peer& peer);
  void drop();

  const Store& store_;
  std::mutex mutex_;
  /// The number of the client that has the copy, or 0.
  std::atomic<std::uint64_t> holder_ = 0;
  std::ifstream copy_;
  std::uint64_t size_bytes_ = 0;
};

}  // namespace camrail
