#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "server/cluster/etcd.hpp"
#include "server/cluster/rows.hpp"

namespace camrail::cluster {

/// A show's keys in etcd, which are under "camrail/SHOW/".
struct Keys {
  explicit Keys(const std::string& show) : prefix("camrail/" + show + "/") {}

  std::string prefix;
  std::string head = prefix + "head";
  std::string leader = prefix + "leader";
  /// Then a node's name.
  std::string nodes = prefix + "nodes/";
  /// Then "ROW/COMMIT/CHUNK", where the chunk of a row that is gone is "gone".
  std::string rows = prefix + "rows/";
};

/// All of a show but its rows, at one revision of etcd.
struct Overview {
  std::int64_t revision = 0;
  /// Each of the two revisions is 0 if there is no such key.
  Head head{};
  std::int64_t head_revision = 0;
  Leader leader{};
  std::int64_t leader_revision = 0;
  std::map<std::string, v1::Node> nodes{};
};

/// What brings a copy up to a head.
struct Batch {
  Head head;
  std::int64_t head_revision = 0;
  Rows rows{};
};

/// A show's rows in etcd. Each version of a row has keys of its own, and counts once the head names its
/// commit. So a commit of any size is whole or nothing, though a transaction holds only 128 keys and 1.5 MiB;
/// and since the versions that it replaces are then deleted, etcd holds little more than the show. Failures
/// throw as `Etcd`'s do.
class Ledger {
 public:
  Ledger(Etcd& etcd, const std::string& show) : etcd_(etcd), keys_(show) {}

  const Keys& keys() const noexcept { return keys_; }

  // Any thread.
  Overview look() const;
  /// For a copy that is at `commit`, and has those rows.
  Batch catch_up(const Overview& overview, std::uint64_t commit, const std::set<std::string>& held) const;
  /// The rows of `head`'s commit, from keys that a watch has seen put; empty unless all are there.
  std::optional<Rows> assemble(const std::map<std::string, std::string>& seen, const Head& head) const;
  /// How much has been written, ever.
  std::uint64_t written_bytes() const noexcept { return written_bytes_; }

  // For the leader's one thread that commits. Each throws `NoQuorum` unless the leader's key is at
  // `head.term()`, and the head at `head_revision`.

  /// Deletes what earlier leaders left: commits that they did not finish, and versions that they had
  /// replaced.
  void sweep(const Head& head, std::int64_t head_revision);
  /// Commits what `for_rows` hands on, as `head`, whose count of keys it sets. Returns the head's new
  /// revision.
  using RowSource = std::function<void(const std::function<void(const Rows&)>&)>;
  std::int64_t commit(const RowSource& for_rows, Head& head, std::int64_t head_revision);

 private:
  etcd::Transaction fenced(const Head& head, std::int64_t head_revision) const;
  void run_fenced(const etcd::Transaction& transaction, std::size_t bytes);
  void delete_leftovers(const Head& head, std::int64_t head_revision, std::size_t keep);
  std::vector<std::string> list(std::int64_t revision) const;

  Etcd& etcd_;
  Keys keys_;
  /// Deletions that later commits take along.
  std::deque<etcd::Operation> leftovers_;
  std::atomic<std::uint64_t> written_bytes_ = 0;
};

}  // namespace camrail::cluster
