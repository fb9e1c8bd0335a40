#include "server/cluster/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "server/cluster/time.hpp"

namespace camrail::cluster {
namespace {

/// Within etcd's defaults, with room for the keys and the head.
constexpr int kMostOperations = 120;
constexpr std::size_t kChunkBytes = 512 << 10;
constexpr std::size_t kMostBytes = 1 << 20;
constexpr std::string_view kGone = "gone";
constexpr Etcd::Patience kForLook{400 * kMs, 1200 * kMs};
constexpr Etcd::Patience kForRows{5000 * kMs, 10'000 * kMs};

/// A small commit is refused within 2 s. A full transaction may take a slow disk seconds.
Etcd::Patience patience_for(std::size_t bytes) {
  const auto more_ns = static_cast<std::int64_t>(bytes) * 2000;
  return {700 * kMs + more_ns, 1500 * kMs + more_ns};
}

/// One key of a row.
struct RowVersion {
  RowVersion(const Keys& keys, const std::string& key) {
    const std::size_t last = key.rfind('/');
    const std::size_t before = key.rfind('/', last - 1);
    row = key.substr(keys.rows.size(), before - keys.rows.size());
    commit = std::stoull(key.substr(before + 1), nullptr, 16);
    gone = key.ends_with(kGone);
  }

  std::string row;
  std::uint64_t commit;
  bool gone;
};

std::string version_prefix(const Keys& keys, const std::string& row, std::uint64_t commit) {
  return fmt::format("{}{}/{:016x}/", keys.rows, row, commit);
}

/// Deletes the versions from one commit up to another.
etcd::Operation delete_versions(const Keys& keys, const std::string& row, std::uint64_t from,
                                std::uint64_t until) {
  return delete_keys(version_prefix(keys, row, from), version_prefix(keys, row, until));
}

/// The bodies of rows, chunk by chunk and in order.
struct Assembly {
  void add(const RowVersion& version, const std::string& chunk) {
    version.gone ? void(rows[version.row].reset()) : void(bodies[version.row] += chunk);
  }

  Rows finish() && {
    for (auto& [row, body] : bodies) {
      if (!rows[row].emplace().ParseFromString(std::exchange(body, {})))
        throw StoreError(fmt::format("the row {:?} in etcd does not parse", row));
    }
    return std::move(rows);
  }

  std::map<std::string, std::string> bodies;
  Rows rows;
};

/// An empty body has one chunk too.
template <typename Put>
void put_chunks(const std::string& prefix, const std::string& body, const Put& put) {
  for (std::size_t at = 0; at == 0 || at < body.size(); at += kChunkBytes)
    put(fmt::format("{}{:04x}", prefix, at / kChunkBytes), body.substr(at, kChunkBytes));
}

}  // namespace

Overview Ledger::look() const {
  etcd::Transaction reads;
  *reads.add_success() = get_keys(keys_.head);
  *reads.add_success() = get_keys(keys_.leader);
  *reads.add_success() = get_keys(keys_.nodes, end_of(keys_.nodes));
  const etcd::Outcome outcome = etcd_.run(reads, kForLook);
  if (outcome.results_size() != reads.success_size()) throw StoreError("what answers there is not etcd");
  Overview overview{outcome.header().revision()};
  for (const etcd::KeyValue& head : outcome.results(0).found().kvs()) {
    overview.head.ParseFromString(head.value());
    overview.head_revision = head.mod_revision();
  }
  for (const etcd::KeyValue& leader : outcome.results(1).found().kvs()) {
    overview.leader.ParseFromString(leader.value());
    overview.leader_revision = leader.mod_revision();
  }
  for (const etcd::KeyValue& node : outcome.results(2).found().kvs())
    overview.nodes[node.key().substr(keys_.nodes.size())].ParseFromString(node.value());
  return overview;
}

/// The keys of all rows, in order; for revision 0, as they are now.
std::vector<std::string> Ledger::list(std::int64_t revision) const {
  constexpr int kKeysPerPage = 20'000;
  std::vector<std::string> keys;
  for (bool more = true; more;) {
    etcd::Transaction read;
    etcd::Range& range =
        *(*read.add_success() = get_keys(keys.empty() ? keys_.rows : keys.back() + '\0', end_of(keys_.rows)))
             .mutable_range();
    range.set_keys_only(true);
    range.set_limit(kKeysPerPage);
    range.set_revision(revision);
    const etcd::Outcome outcome = etcd_.run(read, kForRows);
    for (const etcd::KeyValue& found : outcome.results(0).found().kvs()) keys.push_back(found.key());
    more = outcome.results(0).found().more();
  }
  return keys;
}

Batch Ledger::catch_up(const Overview& overview, std::uint64_t commit,
                       const std::set<std::string>& held) const {
  constexpr std::size_t kKeysPerRead = 32;
  const std::vector<std::string> keys = list(overview.revision);
  std::map<std::string, std::uint64_t> newest;
  for (const std::string& key : keys) {
    const RowVersion version(keys_, key);
    if (version.commit <= overview.head.commit()) newest[version.row] = version.commit;
  }
  Assembly assembly;
  for (const std::string& row : held) {
    if (!newest.contains(row)) assembly.rows[row].reset();
  }
  etcd::Transaction reads;
  const auto fetch = [&] {
    const etcd::Outcome outcome = etcd_.run(std::exchange(reads, {}), kForRows);
    for (const etcd::Result& result : outcome.results()) {
      for (const etcd::KeyValue& chunk : result.found().kvs())
        assembly.add({keys_, chunk.key()}, chunk.value());
    }
  };
  for (const std::string& key : keys) {
    const RowVersion version(keys_, key);
    if (version.commit <= commit || version.commit != newest[version.row]) continue;
    (*reads.add_success() = get_keys(key)).mutable_range()->set_revision(overview.revision);
    if (reads.success_size() == kKeysPerRead) fetch();
  }
  if (!reads.success().empty()) fetch();
  return {overview.head, overview.head_revision, std::move(assembly).finish()};
}

std::optional<Rows> Ledger::assemble(const std::map<std::string, std::string>& seen, const Head& head) const {
  Assembly assembly;
  std::uint64_t count = 0;
  for (const auto& [key, chunk] : seen) {
    const RowVersion version(keys_, key);
    if (version.commit != head.commit()) continue;
    assembly.add(version, chunk);
    ++count;
  }
  return count == head.keys() ? std::optional(std::move(assembly).finish()) : std::nullopt;
}

etcd::Transaction Ledger::fenced(const Head& head, std::int64_t head_revision) const {
  etcd::Transaction transaction;
  require_unchanged(transaction, keys_.leader, static_cast<std::int64_t>(head.term()));
  require_unchanged(transaction, keys_.head, head_revision);
  return transaction;
}

void Ledger::run_fenced(const etcd::Transaction& transaction, std::size_t bytes) {
  if (!etcd_.run(transaction, patience_for(bytes)).succeeded()) throw NoQuorum("this node no longer leads");
}

void Ledger::delete_leftovers(const Head& head, std::int64_t head_revision, std::size_t keep) {
  while (leftovers_.size() > keep) {
    etcd::Transaction transaction = fenced(head, head_revision);
    for (; !leftovers_.empty() && transaction.success_size() < kMostOperations; leftovers_.pop_front())
      *transaction.add_success() = std::move(leftovers_.front());
    run_fenced(transaction, 0);
  }
}

void Ledger::sweep(const Head& head, std::int64_t head_revision) {
  leftovers_.clear();
  std::optional<RowVersion> before;
  for (const std::string& key : list(0)) {
    const RowVersion version(keys_, key);
    if (before && before->row == version.row && before->commit == version.commit) continue;
    if (version.commit > head.commit()) {
      leftovers_.push_back(delete_versions(keys_, version.row, version.commit, version.commit + 1));
    } else if (version.gone || (before && before->row == version.row)) {
      leftovers_.push_back(delete_versions(keys_, version.row, 0, version.commit + (version.gone ? 1 : 0)));
    }
    before = version;
  }
  delete_leftovers(head, head_revision, 0);
}

std::int64_t Ledger::commit(const RowSource& for_rows, Head& head, std::int64_t head_revision) {
  delete_leftovers(head, head_revision, kMostOperations);
  std::vector<etcd::Operation> replaced;
  etcd::Transaction transaction = fenced(head, head_revision);
  std::size_t bytes = 0;
  head.set_keys(0);
  const auto put = [&](std::string key, std::string chunk) {
    if (transaction.success_size() == kMostOperations || bytes + chunk.size() > kMostBytes)
      run_fenced(std::exchange(transaction, fenced(head, head_revision)), std::exchange(bytes, 0));
    bytes += key.size() + chunk.size();
    written_bytes_ += key.size() + chunk.size();
    head.set_keys(head.keys() + 1);
    *transaction.add_success() = put_key(std::move(key), std::move(chunk));
  };
  for_rows([&](const Rows& rows) {
    for (const auto& [row, entry] : rows) {
      if (row.starts_with(kNameRows)) head.set_has_names(true);
      const std::string prefix = version_prefix(keys_, row, head.commit());
      if (entry) {
        put_chunks(prefix, entry->SerializeAsString(), put);
        if (!is_written_once(row)) replaced.push_back(delete_versions(keys_, row, 0, head.commit()));
      } else {
        put(prefix + std::string(kGone), "");
        replaced.push_back(delete_versions(keys_, row, 0, head.commit() + 1));
      }
    }
  });
  for (; !leftovers_.empty() && transaction.success_size() < kMostOperations; leftovers_.pop_front())
    *transaction.add_success() = std::move(leftovers_.front());
  const std::string named = head.SerializeAsString();
  *transaction.add_success() = put_key(keys_.head, named);
  // If a first try held and only its answer was lost, the second finds that.
  *transaction.add_failure() = get_keys(keys_.head);
  const etcd::Outcome outcome = etcd_.run(transaction, patience_for(bytes));
  std::ranges::move(replaced, std::back_inserter(leftovers_));
  if (outcome.succeeded()) return outcome.header().revision();
  const auto& found = outcome.results(0).found().kvs();
  if (!found.empty() && found[0].value() == named) return found[0].mod_revision();
  throw NoQuorum("this node no longer leads");
}

}  // namespace camrail::cluster
