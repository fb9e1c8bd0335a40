#include "server/store/format.hpp"

#include <fmt/format.h>

#include <array>

#include <boost/crc.hpp>
#include <system_error>

#include "server/store/store.hpp"

namespace camrail {
namespace {

/// "CAMR", in the file's header.
constexpr std::int64_t kApplicationId = 0x43414D52;

// A row of `names` outlives a delete, so that a name's revisions never repeat.
constexpr std::string_view kFormat1 = R"sql(
CREATE TABLE names (
  name TEXT PRIMARY KEY NOT NULL,
  revision INTEGER NOT NULL,
  deleted INTEGER NOT NULL
) STRICT;
CREATE TABLE revisions (
  name TEXT NOT NULL REFERENCES names,
  revision INTEGER NOT NULL,
  kind INTEGER NOT NULL,
  stored_unix_ms INTEGER NOT NULL,
  label TEXT NOT NULL DEFAULT '',
  checksum INTEGER NOT NULL,
  body BLOB NOT NULL,
  PRIMARY KEY (name, revision)
) STRICT;
CREATE TABLE playbacks (
  name TEXT PRIMARY KEY NOT NULL,
  source TEXT NOT NULL,
  checksum INTEGER NOT NULL,
  body BLOB NOT NULL
) STRICT;
CREATE TABLE pins (
  playback TEXT NOT NULL REFERENCES playbacks ON DELETE CASCADE,
  name TEXT NOT NULL,
  revision INTEGER NOT NULL
) STRICT;
CREATE TABLE assets (
  name TEXT PRIMARY KEY NOT NULL,
  revision INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  body BLOB NOT NULL
) STRICT;
CREATE INDEX pins_by_playback ON pins (playback);
CREATE INDEX pins_by_revision ON pins (name, revision);
)sql";

constexpr std::string_view kFormat2 = R"sql(
CREATE TABLE outputs (
  name TEXT PRIMARY KEY NOT NULL,
  checksum INTEGER NOT NULL,
  body BLOB NOT NULL
) STRICT;
)sql";

/// Each takes a database from the format before to its own. A new one starts from nothing.
constexpr std::array<std::string_view, Store::kFormatVersion> kMigrations{kFormat1, kFormat2};

bool has_content(const std::filesystem::path& file) {
  std::error_code missing;
  return std::filesystem::file_size(file, missing) > 0 && !missing;
}

bool is_blank(const Database& database) {
  return database.integer("PRAGMA application_id") == 0 && database.integer("PRAGMA user_version") == 0 &&
         database.integer("SELECT count(*) FROM sqlite_schema") == 0;
}

void check_version(const Database& database) {
  if (database.integer("PRAGMA application_id") != kApplicationId) throw StoreError("it is not camrail's");
  const std::int64_t version = database.integer("PRAGMA user_version");
  if (version > Store::kFormatVersion) {
    throw StoreError(fmt::format("a newer camrail wrote it (format {}; this one reads up to {})", version,
                                 Store::kFormatVersion));
  }
}

void check_checksums(const Database& database, std::string_view table) {
  for (Statement row = database.query(fmt::format("SELECT name, checksum, body FROM {}", table));
       row.step();) {
    if (row.integer(1) != checksum(row.bytes(2))) {
      throw StoreError(fmt::format("it is damaged ({:?} fails its checksum)", row.bytes(0)));
    }
  }
}

void check_contents(const Database& database) {
  Statement structure = database.query("PRAGMA integrity_check(1)");
  if (structure.step() && structure.bytes(0) != "ok") {
    throw StoreError(fmt::format("it is damaged ({:?})", structure.bytes(0)));
  }
  Statement table = database.query(
      "SELECT name FROM sqlite_schema WHERE name IN ('revisions', 'playbacks', 'assets', 'outputs')");
  while (table.step()) check_checksums(database, table.bytes(0));
  Statement lost = database.query(
      "SELECT name FROM names LEFT JOIN revisions USING (name, revision) WHERE NOT deleted AND kind IS NULL");
  if (lost.step()) throw StoreError(fmt::format("it is damaged ({:?} is missing)", lost.bytes(0)));
}

void migrate(Database& database) {
  const auto version = static_cast<std::size_t>(database.integer("PRAGMA user_version"));
  if (version == kMigrations.size()) return;
  database.transact([&] {
    for (std::size_t step = version; step < kMigrations.size(); ++step)
      database.run_script(std::string(kMigrations[step]));
    database.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId,
                                    Store::kFormatVersion));
  });
}

Database open(const std::filesystem::path& file) {
  const bool has_log = has_content(file.string() + "-wal");
  // SQLite would delete such a log.
  if (has_log && !has_content(file)) throw StoreError("it is damaged (only its write-ahead log remains)");
  Database database(file);
  database.set_checkpoint_on_close(!has_log);
  if (!is_blank(database)) {
    check_version(database);
    check_contents(database);
  }
  database.set_checkpoint_on_close(true);
  // With NORMAL, a power cut could take a commit that was acknowledged.
  database.run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
  migrate(database);
  return database;
}

}  // namespace

Database open_checked(const std::filesystem::path& file) {
  try {
    return open(file);
  } catch (const StoreError& error) {
    throw StoreError(
        fmt::format("cannot use the database {}: {}; it is left as it was", file.string(), error.what()));
  }
}

std::int64_t checksum(std::string_view body) {
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  return crc.checksum();
}

}  // namespace camrail
