#include "server/store/sqlite_store.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "server/store/format.hpp"

namespace camrail {
namespace {

struct TableShape {
  const char* name;
  /// What stands for these columns, which only some tables have.
  const char* revision;
  const char* source;
};

/// In the order of `Table`.
constexpr std::array<TableShape, 4> kShapes{{{"revisions", "revision", "''"},
                                             {"playbacks", "0", "source"},
                                             {"outputs", "0", "''"},
                                             {"assets", "0", "''"}}};

const TableShape& shape_of(Table table) { return kShapes[static_cast<std::size_t>(table)]; }

/// The end of a statement on one row, whose name is ?1 and whose revision is ?2.
std::string from_row(Table table) {
  return fmt::format("FROM {} WHERE name = ?1 AND {} = ?2", shape_of(table).name, shape_of(table).revision);
}

std::int64_t number(std::uint64_t value) { return static_cast<std::int64_t>(value); }

}  // namespace

SqliteStore::SqliteStore(const std::filesystem::path& folder)
    : lock_(folder), file_(folder / "camrail.db"), writer_(open_checked(file_)), reader_(file_) {
  // Its files are opened now, while descriptors are plenty.
  reader_.integer("SELECT count(*) FROM assets");
}

void SqliteStore::commit(std::span<const Write> writes) {
  writer_.transact([&] {
    for (const Write& write : writes) std::visit([this](const auto& each) { apply(each); }, write);
  });
}

void SqliteStore::apply(const writes::AddRevision& write) {
  const RevisionRecord& record = write.record;
  writer_.run(
      "INSERT INTO names VALUES (?1, ?2, FALSE) ON CONFLICT DO UPDATE SET revision = ?2, deleted = FALSE",
      write.name, number(record.revision));
  writer_.run("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?)", write.name, number(record.revision),
              static_cast<std::int64_t>(record.kind), record.stored_unix_ms, record.label,
              checksum(write.body), Blob{write.body});
}

void SqliteStore::apply(const writes::MarkDeleted& write) {
  writer_.run("UPDATE names SET deleted = TRUE WHERE name = ?", write.name);
}

void SqliteStore::apply(const writes::SetName& write) {
  writer_.run("INSERT INTO names VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET revision = ?2, deleted = ?3",
              write.name, number(write.revision), std::int64_t{write.deleted ? 1 : 0});
}

void SqliteStore::apply(const writes::DropDocuments& /*write*/) {
  writer_.run_script("DELETE FROM revisions; DELETE FROM names");
}

void SqliteStore::apply(const writes::SetLabel& write) {
  writer_.run("UPDATE revisions SET label = ? WHERE name = ? AND revision = ?", write.label, write.id.name,
              number(write.id.revision));
}

void SqliteStore::apply(const Row& row) {
  const std::int64_t sum = checksum(row.body);
  if (row.table == Table::kPlaybacks) {
    writer_.run("REPLACE INTO playbacks VALUES (?, ?, ?, ?)", row.name, row.source, sum, Blob{row.body});
  } else if (row.table == Table::kOutputs) {
    writer_.run("REPLACE INTO outputs VALUES (?, ?, ?)", row.name, sum, Blob{row.body});
  } else {
    writer_.run("REPLACE INTO assets VALUES (?, ?, ?, ?)", row.name, number(row.revision), sum,
                Blob{row.body});
  }
}

void SqliteStore::apply(const writes::Drop& write) {
  writer_.run("DELETE " + from_row(write.key.table), write.key.name, number(write.key.revision));
}

void SqliteStore::apply(const writes::SetAside& write) {
  const TableShape& shape = shape_of(write.key.table);
  const char* const of_revision =
      write.key.table == Table::kRevisions ? "kind, stored_unix_ms, label" : "0, 0, ''";
  writer_.run(fmt::format("INSERT INTO set_aside SELECT ?3, ?4, '{}', name, ?2, {}, {}, checksum, body {}",
                          shape.name, shape.source, of_revision, from_row(write.key.table)),
              write.key.name, number(write.key.revision), write.unix_ms, write.cause);
}

std::uint64_t SqliteStore::last_revision(Table table, std::string_view name) const {
  return writer_.integer(
      fmt::format("SELECT revision FROM {} WHERE name = ?", table == Table::kAssets ? "assets" : "names"),
      name);
}

void SqliteStore::for_each_revision(
    const std::function<void(std::string_view, RevisionRecord)>& visit) const {
  Statement row = writer_.query(
      "SELECT name, revision, kind, stored_unix_ms, length(body), label FROM revisions ORDER BY name, "
      "revision");
  while (row.step()) {
    visit(row.bytes(0),
          {static_cast<std::uint64_t>(row.integer(1)), static_cast<DocumentKind>(row.integer(2)),
           row.integer(3), static_cast<std::size_t>(row.integer(4)), std::string(row.bytes(5))});
  }
}

std::vector<RevisionId> SqliteStore::latest() const {
  std::vector<RevisionId> found;
  for (Statement row = writer_.query("SELECT name, revision FROM names WHERE NOT deleted"); row.step();) {
    found.push_back({std::string(row.bytes(0)), static_cast<std::uint64_t>(row.integer(1))});
  }
  return found;
}

std::vector<Row> SqliteStore::rows(Table table) const {
  std::vector<Row> found;
  Statement row = writer_.query(fmt::format("SELECT name, body, {} FROM {} ORDER BY name",
                                            shape_of(table).source, shape_of(table).name));
  while (row.step()) {
    found.push_back({table, std::string(row.bytes(0)), std::string(row.bytes(1)), std::string(row.bytes(2))});
  }
  return found;
}

std::vector<RowKey> SqliteStore::damaged() const {
  std::vector<RowKey> found;
  for (const Table table : {Table::kRevisions, Table::kPlaybacks, Table::kOutputs, Table::kAssets}) {
    Statement row = writer_.query(fmt::format("SELECT name, {}, checksum, body FROM {}",
                                              shape_of(table).revision, shape_of(table).name));
    while (row.step()) {
      if (row.integer(2) == checksum(row.bytes(3))) continue;
      found.push_back({table, std::string(row.bytes(0)), static_cast<std::uint64_t>(row.integer(1))});
    }
  }
  return found;
}

std::vector<RowKey> SqliteStore::keys() const {
  std::vector<RowKey> found;
  for (const Table table : {Table::kRevisions, Table::kPlaybacks, Table::kOutputs, Table::kAssets}) {
    Statement row =
        writer_.query(fmt::format("SELECT name, {} FROM {}", shape_of(table).revision, shape_of(table).name));
    while (row.step())
      found.push_back({table, std::string(row.bytes(0)), static_cast<std::uint64_t>(row.integer(1))});
  }
  return found;
}

std::vector<writes::SetName> SqliteStore::names() const {
  std::vector<writes::SetName> found;
  for (Statement row = writer_.query("SELECT name, revision, deleted FROM names"); row.step();)
    found.push_back(
        {std::string(row.bytes(0)), static_cast<std::uint64_t>(row.integer(1)), row.integer(2) != 0});
  return found;
}

void SqliteStore::sync_lazily() { writer_.run_script("PRAGMA synchronous = NORMAL"); }

std::optional<std::string> SqliteStore::read(const RevisionId& id) const {
  const std::lock_guard lock(reader_mutex_);
  Statement row = reader_.query("SELECT rowid, length(body) " + from_row(Table::kRevisions), id.name,
                                number(id.revision));
  if (!row.step()) return std::nullopt;
  return reader_.read_body("revisions", row.integer(0), 0, row.integer(1));
}

AssetPart SqliteStore::read_asset(std::string_view name, std::size_t offset, std::size_t most_bytes) const {
  const std::lock_guard lock(reader_mutex_);
  Statement row = reader_.query("SELECT rowid, revision, length(body) FROM assets WHERE name = ?", name);
  if (!row.step()) return {};
  const auto size = static_cast<std::size_t>(row.integer(2));
  offset = std::min(offset, size);
  return {static_cast<std::uint64_t>(row.integer(1)), size,
          reader_.read_body("assets", row.integer(0), offset, std::min(most_bytes, size - offset))};
}

std::ifstream SqliteStore::copy(std::function<bool()> go_on) const {
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  std::string name = std::filesystem::absolute(folder / "camrail-backup-XXXXXX");
  const int descriptor = ::mkstemp(name.data());
  try {
    if (descriptor < 0) throw StoreError(std::generic_category().message(errno));
    ::close(descriptor);
    Database source(file_);
    source.ask_while_running(go_on);
    source.run("VACUUM INTO ?", name);
    Database(name).run("DELETE FROM assets WHERE name IN (?, ?)", kIdentityAsset, kMemberAsset);
  } catch (const StoreError& failure) {
    if (descriptor >= 0) ::unlink(name.c_str());
    throw StoreError(fmt::format("cannot write a copy in {}: {}", folder.string(), failure.what()));
  }
  std::ifstream copy(name, std::ios::binary);
  ::unlink(name.c_str());
  return copy;
}

bool SqliteStore::syncs_every_commit() const {
  constexpr std::int64_t kFull = 2;
  return writer_.integer("PRAGMA synchronous") >= kFull;
}

}  // namespace camrail
