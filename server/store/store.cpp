#include "server/store/store.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <system_error>

#include "server/store/format.hpp"

namespace camrail {
namespace {

/// Reads a row of kind, name, revision and body.
StoredRevision document_in(const Statement& row) {
  return {static_cast<DocumentKind>(row.integer(0)), std::string(row.bytes(1)),
          static_cast<std::uint64_t>(row.integer(2)), std::string(row.bytes(3))};
}

std::int64_t unix_ms() {
  using std::chrono::milliseconds;
  return std::chrono::floor<milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

/// The rows of `revisions` that may go, to be followed by more conditions.
constexpr std::string_view kPrunable = R"sql(
  SELECT rowid FROM revisions AS r
  WHERE label = ''
    AND NOT EXISTS (SELECT 1 FROM names WHERE name = r.name AND revision = r.revision AND NOT deleted)
    AND NOT EXISTS (SELECT 1 FROM pins WHERE name = r.name AND revision = r.revision)
)sql";

}  // namespace

Store::Store(const std::filesystem::path& folder, Retention retention)
    : retention_(retention), lock_(folder), file_(folder / "camrail.db"), database_(open_checked(file_)) {}

std::ifstream Store::copy() const {
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  std::string name = std::filesystem::absolute(folder / "camrail-backup-XXXXXX");
  const int descriptor = ::mkstemp(name.data());
  try {
    if (descriptor < 0) throw StoreError(std::generic_category().message(errno));
    ::close(descriptor);
    // In write-ahead mode, a second connection reads a snapshot while the first one writes.
    Database(file_).run("VACUUM INTO ?", name);
  } catch (const StoreError& failure) {
    if (descriptor >= 0) ::unlink(name.c_str());
    throw StoreError(fmt::format("cannot write a copy in {}: {}", folder.string(), failure.what()));
  }
  std::ifstream copy(name, std::ios::binary);
  ::unlink(name.c_str());
  return copy;
}

void Store::for_each(DocumentKind kind, const std::function<void(const StoredRevision&)>& visit) const {
  const std::lock_guard lock(mutex_);
  Statement row = database_.query(
      "SELECT kind, name, revision, body FROM names JOIN revisions USING (name, revision) "
      "WHERE NOT deleted AND kind = ?",
      static_cast<std::int64_t>(kind));
  while (row.step()) visit(document_in(row));
}

std::optional<StoredRevision> Store::read(std::string_view name, std::uint64_t revision) const {
  const std::lock_guard lock(mutex_);
  Statement row = database_.query(
      "SELECT kind, name, revision, body FROM revisions WHERE name = ?1 AND ?2 IN (0, revision) "
      "ORDER BY revision DESC LIMIT 1",
      name, static_cast<std::int64_t>(revision));
  return row.step() ? std::optional(document_in(row)) : std::nullopt;
}

std::vector<RevisionRecord> Store::history(std::string_view name, std::uint64_t newest,
                                           std::size_t count) const {
  const std::lock_guard lock(mutex_);
  Statement row = database_.query(
      "SELECT revision, stored_unix_ms, label, "
      "EXISTS (SELECT 1 FROM pins WHERE name = r.name AND revision = r.revision), length(body) "
      "FROM revisions AS r WHERE name = ?1 AND (?2 = 0 OR revision <= ?2) ORDER BY revision DESC LIMIT ?3",
      name, static_cast<std::int64_t>(newest), static_cast<std::int64_t>(count));
  std::vector<RevisionRecord> records;
  while (row.step()) {
    records.push_back({static_cast<std::uint64_t>(row.integer(0)), row.integer(1), std::string(row.bytes(2)),
                       row.integer(3) != 0, static_cast<std::size_t>(row.integer(4))});
  }
  return records;
}

void Store::label(std::string_view name, std::uint64_t revision, std::string_view label) {
  const std::lock_guard lock(mutex_);
  database_.run("UPDATE revisions SET label = ? WHERE name = ? AND revision = ?", label, name,
                static_cast<std::int64_t>(revision));
}

std::uint64_t Store::put(DocumentKind kind, std::string_view name, std::string_view body) {
  const std::lock_guard lock(mutex_);
  std::int64_t revision = 0;
  database_.transact([&] {
    revision = database_.integer("SELECT revision FROM names WHERE name = ?", name) + 1;
    database_.run(
        "INSERT INTO names VALUES (?1, ?2, FALSE) ON CONFLICT DO UPDATE SET revision = ?2, deleted = FALSE",
        name, revision);
    database_.run(
        "INSERT INTO revisions (name, revision, kind, stored_unix_ms, checksum, body) VALUES (?, ?, ?, ?, ?, "
        "?)",
        name, revision, static_cast<std::int64_t>(kind), unix_ms(), checksum(body), Blob{body});
    prune(name, revision);
  });
  return revision;
}

void Store::prune(std::string_view name, std::int64_t latest) {
  const std::string prunable(kPrunable);
  database_.run("DELETE FROM revisions WHERE rowid IN (" + prunable + "AND name = ? AND revision <= ?)", name,
                latest - retention_.revisions);
  while (used_bytes() > retention_.database_bytes) {
    const std::int64_t oldest = database_.integer(prunable + "ORDER BY rowid LIMIT 1");
    if (oldest == 0) return;
    database_.run("DELETE FROM revisions WHERE rowid = ?", oldest);
  }
}

std::int64_t Store::used_bytes() const {
  return (database_.integer("PRAGMA page_count") - database_.integer("PRAGMA freelist_count")) *
         database_.integer("PRAGMA page_size");
}

void Store::remove(std::string_view name) {
  const std::lock_guard lock(mutex_);
  database_.transact([&] {
    database_.run("UPDATE names SET deleted = TRUE WHERE name = ?", name);
    database_.run("DELETE FROM playbacks WHERE source = ?", name);
  });
}

std::vector<SavedPlayback> Store::playbacks() const {
  const std::lock_guard lock(mutex_);
  std::vector<SavedPlayback> playbacks;
  for (Statement row = database_.query("SELECT name, source, body FROM playbacks"); row.step();) {
    playbacks.push_back({std::string(row.bytes(0)), std::string(row.bytes(1)), std::string(row.bytes(2))});
  }
  return playbacks;
}

void Store::save_playbacks(std::span<const SavedPlayback> playbacks) {
  const std::lock_guard lock(mutex_);
  database_.transact([&] {
    for (const SavedPlayback& playback : playbacks) {
      database_.run("DELETE FROM playbacks WHERE name = ?", playback.name);
      database_.run("INSERT INTO playbacks VALUES (?, ?, ?, ?)", playback.name, playback.source,
                    checksum(playback.body), Blob{playback.body});
      for (const auto& [name, revision] : playback.pins) {
        database_.run("INSERT INTO pins VALUES (?, ?, ?)", playback.name, name,
                      static_cast<std::int64_t>(revision));
      }
    }
  });
}

void Store::remove_playback(std::string_view name) {
  const std::lock_guard lock(mutex_);
  database_.run("DELETE FROM playbacks WHERE name = ?", name);
}

std::vector<std::string> Store::outputs() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> bodies;
  for (Statement row = database_.query("SELECT body FROM outputs ORDER BY name"); row.step();)
    bodies.emplace_back(row.bytes(0));
  return bodies;
}

void Store::add_output(std::string_view name, std::string_view body) {
  const std::lock_guard lock(mutex_);
  database_.run("INSERT INTO outputs VALUES (?, ?, ?)", name, checksum(body), Blob{body});
}

void Store::remove_output(std::string_view name) {
  const std::lock_guard lock(mutex_);
  database_.run("DELETE FROM outputs WHERE name = ?", name);
}

std::uint64_t Store::put_set(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  const std::int64_t revision = database_.integer("SELECT revision FROM assets WHERE name = 'set'") + 1;
  database_.run("INSERT OR REPLACE INTO assets VALUES ('set', ?, ?, ?)", revision, checksum(bytes),
                Blob{bytes});
  return revision;
}

SetPart Store::read_set(std::size_t offset, std::size_t most_bytes) const {
  const std::lock_guard lock(mutex_);
  Statement row =
      database_.query("SELECT revision, length(body), substr(body, ?, ?) FROM assets WHERE name = 'set'",
                      static_cast<std::int64_t>(offset + 1), static_cast<std::int64_t>(most_bytes));
  if (!row.step()) return {};
  return {static_cast<std::uint64_t>(row.integer(0)), static_cast<std::size_t>(row.integer(1)),
          std::string(row.bytes(2))};
}

bool Store::syncs_every_commit() const {
  constexpr std::int64_t kFull = 2;
  const std::lock_guard lock(mutex_);
  return database_.integer("PRAGMA synchronous") >= kFull;
}

}  // namespace camrail
