#include "server/api/backups.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/sessions/connections.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

constexpr std::uint64_t kStretchBytes = std::uint64_t{1} << 20U;

}  // namespace

v1::BackupResponse Backups::read(Peer& peer, const v1::BackupRequest& request) {
  const std::lock_guard lock(mutex_);
  if (request.offset() == 0) copy_for(peer);
  if (!held_by(peer)) throw InvalidInput("offset", "must be 0, as this connection has no copy");
  if (request.offset() >= size_bytes_) {
    throw InvalidInput("offset", fmt::format("is {}; the copy has {} bytes", request.offset(), size_bytes_));
  }
  v1::BackupResponse stretch;
  stretch.set_size_bytes(size_bytes_);
  std::string& data = *stretch.mutable_data();
  data.resize(std::min(kStretchBytes, size_bytes_ - request.offset()));
  copy_.seekg(static_cast<std::streamoff>(request.offset()));
  if (!copy_.read(data.data(), std::ssize(data))) throw StoreError("its copy cannot be read");
  if (request.offset() + data.size() == size_bytes_) drop();
  return stretch;
}

void Backups::copy_for(Peer& peer) {
  if (holder_ != 0 && !held_by(peer)) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("client {} is taking a backup; try again when it is done", holder_.load()));
  }
  drop();
  std::exception_ptr stopped;
  try {
    copy_ = store_.copy([&] {
      // No exception may pass through SQLite.
      try {
        checkpoint();
      } catch (const ApiError&) {
        stopped = std::current_exception();
      }
      return !stopped;
    });
  } catch (const StoreError&) {
    std::rethrow_exception(stopped ? stopped : std::current_exception());
  }
  size_bytes_ = static_cast<std::uint64_t>(copy_.seekg(0, std::ios::end).tellg());
  holder_ = peer.number();
  // A client that left meanwhile held nothing to release.
  if (peer.outbox().closed()) return drop();
  log_info("copied the database, {} bytes, for {}", size_bytes_, describe(peer.id()));
}

void Backups::release(const Peer& peer) {
  const std::lock_guard lock(mutex_);
  if (held_by(peer)) drop();
}

void Backups::drop() {
  copy_ = {};
  holder_ = 0;
}

}  // namespace camrail
