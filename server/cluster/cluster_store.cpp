#include "server/cluster/cluster_store.hpp"

#include <limits>
#include <utility>

#include "camrail/document/refusal.hpp"
#include "server/cluster/time.hpp"
#include "server/live/server_clock.hpp"
#include "server/telemetry/log.hpp"

namespace camrail::cluster {
namespace {

constexpr std::uint32_t kRowFormat = 1;
constexpr Etcd::Patience kForLoading{2000 * kMs, 5000 * kMs};

[[noreturn]] void refuse_to_join(const std::string& cause) {
  throw std::runtime_error(
      cause + "; nothing was changed. Give --data an empty folder, and the node fetches the show");
}

}  // namespace

ClusterStore::ClusterStore(SqliteStore& cache, Etcd& etcd, const ClusterOptions& options)
    : cache_(cache), etcd_(etcd), ledger_(etcd, options.show), run_(random_id()) {
  member_.ParseFromString(cache.read_asset(kMemberAsset, 0, std::numeric_limits<std::size_t>::max()).bytes);
  const bool has_names = !cache.names().empty();
  const bool is_member = !member_.show().empty();
  if (has_names && is_member && member_.show() != options.show) {
    refuse_to_join(fmt::format("this data belongs to the show {}, not {}", in_quotes(member_.show()),
                               in_quotes(options.show)));
  }
  if (member_.show() != options.show) member_.Clear();
  member_.set_show(options.show);
  commit_number_ = member_.head().commit();
  try {
    join(ledger_.look(), has_names);
    reached_etcd_ = true;
  } catch (const NoQuorum& failure) {
    if (has_names && !is_member)
      throw std::runtime_error(
          std::string("a lone daemon's data can move into a cluster only while etcd is up, and ") +
          failure.what());
    log_warning("starting from this node's own copy, as {}", failure.what());
  }
}

void ClusterStore::join(const Overview& overview, bool has_names) {
  if (overview.head.format() > kRowFormat) throw std::runtime_error(obstacle(overview.head));
  if (has_names && !overview.head.has_names()) {
    load(overview);
    return join(ledger_.look(), has_names);
  }
  if (has_names && overview.head.id() != member_.head().id())
    refuse_to_join(fmt::format("the cluster already has a show named {}, and this data is not a copy of it",
                               in_quotes(member_.show())));
  // A copy that is damaged, or from before etcd was loaded again, is fetched whole.
  const bool whole = overview.head.epoch() != member_.head().epoch() ||
                     overview.head.commit() < member_.head().commit() || !cache_.damaged().empty();
  if (!whole && overview.head.commit() == member_.head().commit()) return;
  const Batch batch = ledger_.catch_up(overview, whole ? 0 : member_.head().commit(), held_rows());
  std::vector<Write> writes = writes_of(batch.rows);
  if (whole) writes.insert(writes.begin(), writes::DropDocuments{});
  Member member = member_;
  *member.mutable_head() = batch.head;
  member.set_head_revision(batch.head_revision);
  keep(std::move(writes), member);
}

/// It takes the lead from whoever has it, for one commit of all that the copy holds.
void ClusterStore::load(const Overview& overview) {
  constexpr std::int64_t kLongestLoadS = 3600;
  if (!cache_.damaged().empty())
    throw std::runtime_error(
        "this data has damaged rows; start it once as a lone daemon, which sets them aside");
  const Keys& keys = ledger_.keys();
  Leader loader;
  loader.set_run(run_);
  const std::int64_t lease = etcd_.grant(kLongestLoadS, kForLoading).id();
  etcd::Transaction seizure;
  *seizure.add_success() = put_key(keys.leader, loader.SerializeAsString(), lease);
  const auto let_go = [&](const std::int64_t*) {
    try {
      etcd_.revoke(lease, kForLoading);
    } catch (const StoreError& failure) {
      log_warning("no node can lead until this one has started again: {}", failure.what());
    }
  };
  const std::unique_ptr<const std::int64_t, decltype(let_go)> however_it_ends(&lease, let_go);
  const std::int64_t term = etcd_.run(seizure, kForLoading).header().revision();
  // Nobody else can commit from here on.
  const Overview now = ledger_.look();
  if (now.head.has_names() || now.head.epoch() != overview.head.epoch()) return;
  Head head = now.head;
  head.set_term(term);
  ledger_.sweep(head, now.head_revision);
  head.set_format(kRowFormat);
  head.set_id(member_.head().id() != 0 ? member_.head().id() : random_id());
  head.set_epoch(random_id());
  head.set_commit(head.commit() + 1);
  head.set_run(0);
  Member member = member_;
  // Until it has fetched what the cluster had besides, its copy is of no epoch.
  member.mutable_head()->set_id(head.id());
  member.mutable_head()->set_has_names(true);
  keep({}, member);
  ledger_.commit([&](const auto& take) { for_all_rows(cache_, take); }, head, now.head_revision);
  log_info("loaded this node's data into the cluster, as the show {}", in_quotes(member.show()));
}

std::string ClusterStore::obstacle(const Head& head) const {
  const Head own = member().head();
  if (head.format() > kRowFormat) return "a newer camrail has changed the show's format; upgrade this node";
  if (!own.has_names()) return {};
  if (!head.has_names()) return "etcd has lost this show; start a node again, and it loads its copy back";
  if (head.epoch() != own.epoch()) return "the show was loaded into etcd afresh; start this node again";
  return {};
}

void ClusterStore::keep(std::vector<Write> writes, const Member& member) {
  writes.emplace_back(Row{Table::kAssets, kMemberAsset, member.SerializeAsString()});
  cache_.commit(writes);
  const std::lock_guard lock(mutex_);
  member_ = member;
  commit_number_ = member.head().commit();
}

Member ClusterStore::member() const {
  const std::lock_guard lock(mutex_);
  return member_;
}

void ClusterStore::begin_term(std::uint64_t term) {
  Head head = member_.head();
  head.set_term(term);
  ledger_.sweep(head, member_.head_revision());
  term_ = term;
}

void ClusterStore::commit(std::span<const Write> writes) {
  const std::uint64_t term = term_;
  if (term == 0) throw NoQuorum("this node does not lead");
  Member next = member_;
  Head& head = *next.mutable_head();
  head.set_format(kRowFormat);
  if (head.id() == 0) head.set_id(random_id());
  if (head.epoch() == 0) head.set_epoch(random_id());
  head.set_commit(head.commit() + 1);
  head.set_term(term);
  head.set_run(run_);
  try {
    const Rows rows = rows_of(writes, cache_);
    next.set_head_revision(
        ledger_.commit([&](const auto& take) { take(rows); }, head, member_.head_revision()));
  } catch (const StoreError&) {
    // Keys of this commit may be left, and its last transaction may yet arrive. A new term sweeps and fences
    // them.
    end_term(term);
    throw;
  }
  try {
    keep({writes.begin(), writes.end()}, next);
  } catch (const StoreError& failure) {
    end_term(term);
    throw NoQuorum(std::string("the leader's own disk failed: ") + failure.what());
  }
}

std::vector<Write> ClusterStore::absorb(const Batch& batch) {
  std::vector<Write> writes = writes_of(batch.rows);
  Member next = member_;
  *next.mutable_head() = batch.head;
  next.set_head_revision(batch.head_revision);
  keep(writes, next);
  return writes;
}

void ClusterStore::remember(const std::map<std::string, v1::Node>& nodes) {
  Member next = member_;
  next.clear_nodes();
  for (const auto& entry : nodes) *next.add_nodes() = entry.second;
  keep({}, next);
}

}  // namespace camrail::cluster
