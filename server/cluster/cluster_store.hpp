#pragma once

#include <atomic>
#include <mutex>

#include "server/cluster/ledger.hpp"

namespace camrail::cluster {

/// A node's store: it commits to etcd, and reads from its own database, which is a copy as of some commit.
class ClusterStore final : public Store {
 public:
  /// Brings `cache` up to date, or loads it into a cluster that is empty. With etcd down, a member's copy
  /// does as it is. Throws, with nothing changed, if it holds another show.
  ClusterStore(SqliteStore& cache, Etcd& etcd, const ClusterOptions& options);

  /// Throws `NoQuorum` unless this node leads. After any failure it no longer does.
  void commit(std::span<const Write> writes) override;

  std::uint64_t last_revision(Table table, std::string_view name) const override {
    return cache_.last_revision(table, name);
  }
  void for_each_revision(const std::function<void(std::string_view, RevisionRecord)>& visit) const override {
    cache_.for_each_revision(visit);
  }
  std::vector<RevisionId> latest() const override { return cache_.latest(); }
  std::vector<Row> rows(Table table) const override { return cache_.rows(table); }
  std::vector<RowKey> damaged() const override { return cache_.damaged(); }
  std::optional<std::string> read(const RevisionId& id) const override { return cache_.read(id); }
  AssetPart read_asset(std::string_view name, std::size_t offset, std::size_t most_bytes) const override {
    return cache_.read_asset(name, offset, most_bytes);
  }
  std::ifstream copy(std::function<bool()> go_on) const override { return cache_.copy(std::move(go_on)); }

  // For the one thread that writes.

  /// The leader's key is this node's, as of that revision.
  void begin_term(std::uint64_t term);
  std::set<std::string> held_rows() const { return rows_in(cache_); }
  /// Returns what it wrote, which refers to `batch`.
  std::vector<Write> absorb(const Batch& batch);
  void remember(const std::map<std::string, v1::Node>& nodes);

  // Any thread.

  const Ledger& ledger() const noexcept { return ledger_; }
  /// A random number for this start of the node.
  std::uint64_t run() const noexcept { return run_; }
  /// At the start.
  bool reached_etcd() const noexcept { return reached_etcd_; }
  Member member() const;
  std::uint64_t commit_number() const noexcept { return commit_number_; }
  /// 0 unless it may commit.
  std::uint64_t term() const noexcept { return term_; }
  void end_term(std::uint64_t term) noexcept { term_.compare_exchange_strong(term, 0); }

  /// Why this copy cannot be brought up to that head while the node runs; empty if it can.
  std::string obstacle(const Head& head) const;

 private:
  void join(const Overview& overview, bool has_names);
  void load(const Overview& overview);
  void keep(std::vector<Write> writes, const Member& member);

  SqliteStore& cache_;
  Etcd& etcd_;
  Ledger ledger_;
  const std::uint64_t run_;
  bool reached_etcd_ = false;
  mutable std::mutex mutex_;
  Member member_;
  std::atomic<std::uint64_t> commit_number_ = 0;
  std::atomic<std::uint64_t> term_ = 0;
};

}  // namespace camrail::cluster
