#include "server/cluster/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

namespace camrail::cluster {
namespace {

/// In the order of `Table`. A body sorts before its label and its name, which is the order to write them in.
constexpr std::array<std::string_view, 4> kTableWords{"body", "playback", "output", "asset"};

std::string row_key(std::string_view kind, const std::string& name, std::uint64_t revision = 0) {
  return fmt::format("{}/{}/{:016x}", kind, name, revision);
}

std::string row_key(const RowKey& key) {
  return row_key(kTableWords[static_cast<std::size_t>(key.table)], key.name, key.revision);
}

bool is_local(const RowKey& key) {
  return key.table == Table::kAssets && (key.name == kIdentityAsset || key.name == kMemberAsset);
}

struct RowMaker {
  void operator()(const writes::AddRevision& write) const {
    Entry& entry = rows[row_key("body", write.name, write.record.revision)].emplace();
    entry.set_body(std::string(write.body));
    entry.set_kind(static_cast<std::int64_t>(write.record.kind));
    entry.set_stored_unix_ms(write.record.stored_unix_ms);
    if (!write.record.label.empty())
      (*this)(writes::SetLabel{{write.name, write.record.revision}, write.record.label});
    (*this)(writes::SetName{write.name, write.record.revision, false});
  }

  void operator()(const writes::MarkDeleted& write) const {
    (*this)(writes::SetName{write.name, cache.last_revision(Table::kRevisions, write.name), true});
  }

  void operator()(const writes::SetName& write) const {
    Entry& entry = rows[row_key("name", write.name)].emplace();
    entry.set_revision(write.revision);
    entry.set_deleted(write.deleted);
  }

  void operator()(const writes::SetLabel& write) const {
    rows[row_key("label", write.id.name, write.id.revision)].emplace().set_body(write.label);
  }

  void operator()(const Row& row) const {
    if (is_local({row.table, row.name})) return;
    Entry& entry = rows[row_key({row.table, row.name})].emplace();
    entry.set_body(row.body);
    entry.set_source(row.source);
    entry.set_revision(row.revision);
  }

  void operator()(const writes::Drop& write) const {
    rows[row_key(write.key)].reset();
    if (write.key.table == Table::kRevisions)
      rows[row_key("label", write.key.name, write.key.revision)].reset();
  }

  // These concern only this node's copy.
  void operator()(const writes::SetAside& /*write*/) const {}
  void operator()(const writes::DropDocuments& /*write*/) const {}

  Rows& rows;
  const Store& cache;
};

void add_writes(const std::string& row, const std::optional<Entry>& entry, std::vector<Write>& writes) {
  const std::size_t first = row.find('/');
  const std::size_t last = row.rfind('/');
  const std::string kind = row.substr(0, first);
  const RevisionId id{row.substr(first + 1, last - first - 1),
                      std::stoull(row.substr(last + 1), nullptr, 16)};
  if (kind == "label") {
    writes.emplace_back(writes::SetLabel{id, entry ? entry->body() : ""});
  } else if (kind == "name" && entry) {
    writes.emplace_back(writes::SetName{id.name, entry->revision(), entry->deleted()});
  }
  // Any other kind is from a later release.
  const auto* const word = std::ranges::find(kTableWords, kind);
  if (word == kTableWords.end()) return;
  const auto table = static_cast<Table>(word - kTableWords.begin());
  if (!entry) {
    writes.emplace_back(writes::Drop{{table, id.name, id.revision}});
  } else if (table == Table::kRevisions) {
    writes.emplace_back(writes::AddRevision{id.name,
                                            {id.revision, static_cast<DocumentKind>(entry->kind()),
                                             entry->stored_unix_ms(), entry->body().size()},
                                            entry->body()});
  } else {
    writes.emplace_back(Row{table, id.name, entry->body(), entry->source(), entry->revision()});
  }
}

}  // namespace

Rows rows_of(std::span<const Write> writes, const Store& cache) {
  Rows rows;
  for (const Write& write : writes) std::visit(RowMaker{rows, cache}, write);
  return rows;
}

std::vector<Write> writes_of(const Rows& rows) {
  std::vector<Write> writes;
  for (const auto& [row, entry] : rows) add_writes(row, entry, writes);
  return writes;
}

std::set<std::string> rows_in(const SqliteStore& cache) {
  std::set<std::string> rows;
  for (const RowKey& key : cache.keys()) {
    if (!is_local(key)) rows.insert(row_key(key));
  }
  return rows;
}

void for_all_rows(const SqliteStore& cache, const std::function<void(const Rows&)>& take) {
  cache.for_each_revision([&](std::string_view name, const RevisionRecord& record) {
    const RevisionId id{std::string(name), record.revision};
    const std::string body = cache.read(id).value_or("");
    Rows rows;
    RowMaker{rows, cache}(writes::AddRevision{id.name, record, body});
    rows.erase(row_key("name", id.name));
    take(rows);
  });
  const auto take_one = [&](const Write& write) { take(rows_of({&write, 1}, cache)); };
  for (const writes::SetName& name : cache.names()) take_one(name);
  for (const Table table : {Table::kPlaybacks, Table::kOutputs})
    std::ranges::for_each(cache.rows(table), take_one);
  for (const RowKey& key : cache.keys()) {
    if (key.table != Table::kAssets) continue;
    AssetPart asset = cache.read_asset(key.name, 0, std::numeric_limits<std::size_t>::max());
    take_one(Row{key.table, key.name, std::move(asset.bytes), "", asset.revision});
  }
}

bool is_written_once(const std::string& row) { return row.starts_with("body/"); }

}  // namespace camrail::cluster
