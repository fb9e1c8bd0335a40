#include "server/store/sqlite.hpp"

#include <sqlite3.h>

namespace camrail {
namespace {

void check(sqlite3* database, int status) {
  if (status != SQLITE_OK) throw StoreError(sqlite3_errmsg(database));
}

/// SQLite binds a null pointer as NULL, and an empty view may hold one.
const char* data_of(std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); }

}  // namespace

Statement::Statement(sqlite3* database, std::string_view sql)
    : database_(database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* statement = nullptr;
  check(database,
        sqlite3_prepare_v2(database, sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
  statement_.reset(statement);
}

void Statement::bind(int index, std::int64_t value) {
  check(database_, sqlite3_bind_int64(statement_.get(), index, value));
}

void Statement::bind(int index, std::string_view text) {
  check(database_,
        sqlite3_bind_text64(statement_.get(), index, data_of(text), text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Statement::bind(int index, Blob blob) {
  check(database_,
        sqlite3_bind_blob64(statement_.get(), index, data_of(blob.bytes), blob.bytes.size(), SQLITE_STATIC));
}

bool Statement::step() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) check(database_, status);
  return status == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string_view Statement::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Database::Database(const std::filesystem::path& file) : database_(nullptr, sqlite3_close) {
  sqlite3* database = nullptr;
  // An absolute path cannot be taken for a "file:" URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &database,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  database_.reset(database);
  check(database, status);
}

std::string Database::read_body(const char* table, std::int64_t row_id, std::size_t offset,
                                std::size_t count) const {
  std::string bytes(count, '\0');
  sqlite3_blob* opened = nullptr;
  check(database_.get(), sqlite3_blob_open(database_.get(), "main", table, "body", row_id, 0, &opened));
  const std::unique_ptr<sqlite3_blob, int (*)(sqlite3_blob*)> blob(opened, sqlite3_blob_close);
  check(database_.get(),
        sqlite3_blob_read(opened, bytes.data(), static_cast<int>(count), static_cast<int>(offset)));
  return bytes;
}

void Database::ask_while_running(std::function<bool()>& go_on) {
  constexpr int kStepsBetween = 100;
  sqlite3_progress_handler(
      database_.get(), kStepsBetween,
      [](void* asked) { return (*static_cast<std::function<bool()>*>(asked))() ? 0 : 1; }, &go_on);
}

void Database::run_script(const std::string& sql) {
  check(database_.get(), sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::set_checkpoint_on_close(bool allowed) {
  check(database_.get(),
        sqlite3_db_config(database_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, allowed ? 0 : 1, nullptr));
}

// It fails only where SQLite has already rolled back by itself, as on a full disk.
void Database::roll_back() noexcept { sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

}  // namespace camrail
