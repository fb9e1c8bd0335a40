#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "server/store/store.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace camrail {

/// Bytes to bind as a blob; plain strings bind as text.
struct Blob {
  std::string_view bytes;
};

/// A prepared statement. What is bound to it must outlive it. Failures throw `StoreError`.
class Statement {
 public:
  Statement(sqlite3* database, std::string_view sql);

  void bind(int index, std::int64_t value);
  void bind(int index, std::string_view text);
  void bind(int index, Blob blob);

  /// Whether a row is ready.
  bool step();
  std::int64_t integer(int column) const;
  /// Text or a blob, valid until the next step.
  std::string_view bytes(int column) const;

 private:
  sqlite3* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

/// A connection to a SQLite file, for one thread at a time. Failures throw `StoreError`.
class Database {
 public:
  /// Creates the file if there is none.
  explicit Database(const std::filesystem::path& file);

  template <typename... Values>
  Statement query(std::string_view sql, const Values&... values) const {
    Statement statement(database_.get(), sql);
    [[maybe_unused]] int index = 0;
    (statement.bind(++index, values), ...);
    return statement;
  }

  /// The first column of the first row, or 0 without one.
  template <typename... Values>
  std::int64_t integer(std::string_view sql, const Values&... values) const {
    Statement statement = query(sql, values...);
    return statement.step() ? statement.integer(0) : 0;
  }

  template <typename... Values>
  void run(std::string_view sql, const Values&... values) {
    query(sql, values...).step();
  }

  /// A stretch of the blob in the column `body`, read with no copy of the rest.
  std::string read_body(const char* table, std::int64_t row_id, std::size_t offset, std::size_t count) const;

  /// Statements fail soon after `go_on` returns false. It must outlive them.
  void ask_while_running(std::function<bool()>& go_on);

  /// Runs several statements.
  void run_script(const std::string& sql);

  /// Commits what `work` does, or none of it.
  template <typename Work>
  void transact(const Work& work) {
    run("BEGIN IMMEDIATE");
    try {
      work();
      run("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

  /// Whether closing may fold the write-ahead log into the main file, as it does by default.
  void set_checkpoint_on_close(bool allowed);

 private:
  void roll_back() noexcept;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace camrail
