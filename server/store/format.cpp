#include "server/store/format.hpp"

#include <fmt/format.h>

#include <array>

#include <boost/crc.hpp>
#include <system_error>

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

// A playback's body may now hold its whole state, which also says what it pins.
constexpr std::string_view kFormat3 = R"sql(
DROP TABLE pins;
CREATE TABLE set_aside (
  unix_ms INTEGER NOT NULL,
  cause TEXT NOT NULL,
  from_table TEXT NOT NULL,
  name TEXT NOT NULL,
  revision INTEGER NOT NULL,
  source TEXT NOT NULL,
  kind INTEGER NOT NULL,
  stored_unix_ms INTEGER NOT NULL,
  label TEXT NOT NULL,
  checksum INTEGER NOT NULL,
  body BLOB NOT NULL
) STRICT;
)sql";

/// Each takes a database from the format before to its own. A new one starts from nothing.
constexpr std::array<std::string_view, kFormatVersion> kMigrations{kFormat1, kFormat2, kFormat3};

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
  if (version > kFormatVersion) {
    throw StoreError(fmt::format("a newer camrail wrote it (format {}; this one reads up to {})", version,
                                 kFormatVersion));
  }
}

void check_structure(const Database& database) {
  Statement structure = database.query("PRAGMA integrity_check(1)");
  if (structure.step() && structure.bytes(0) != "ok") {
    throw StoreError(fmt::format("it is damaged ({:?})", structure.bytes(0)));
  }
}

void migrate(Database& database) {
  const auto version = static_cast<std::size_t>(database.integer("PRAGMA user_version"));
  if (version == kMigrations.size()) return;
  database.transact([&] {
    for (std::size_t step = version; step < kMigrations.size(); ++step)
      database.run_script(std::string(kMigrations[step]));
    database.run_script(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kFormatVersion));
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
    check_structure(database);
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
