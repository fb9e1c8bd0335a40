#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace camrail {

class StoreError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A cluster's store could not commit. Unlike after any other failure, the commit may yet turn out to have
/// held.
class NoQuorum : public StoreError {
 public:
  using StoreError::StoreError;
};

/// What a stored body holds. The numbers are part of the database's format.
enum class DocumentKind : std::int64_t { kRail = 1, kSequence = 2 };

struct RevisionId {
  std::string name;
  std::uint64_t revision = 0;

  auto operator<=>(const RevisionId&) const = default;
};

/// What is known of a kept revision besides its body.
struct RevisionRecord {
  std::uint64_t revision = 0;
  DocumentKind kind = DocumentKind::kRail;
  std::int64_t stored_unix_ms = 0;
  std::size_t size_bytes = 0;
  std::string label{};
};

enum class Table { kRevisions, kPlaybacks, kOutputs, kAssets };

/// The asset that is the preview's set.
inline constexpr const char* kSetAsset = "set";
/// The asset that tells followers which daemon's revisions they hold. A copy of the store leaves it out.
inline constexpr const char* kIdentityAsset = "identity";
/// The asset that makes a database a cluster's node's. A copy leaves it out too.
inline constexpr const char* kMemberAsset = "member";

/// A playback, an output or an asset. Each write replaces the last.
struct Row {
  Table table = Table::kAssets;
  std::string name;
  std::string body{};
  /// Of a playback.
  std::string source{};
  /// Of an asset.
  std::uint64_t revision = 0;
};

/// Names a row of any table. Only a revision needs the number.
struct RowKey {
  Table table = Table::kAssets;
  std::string name;
  std::uint64_t revision = 0;
};

/// A stretch of an asset.
struct AssetPart {
  /// 0 if there is none.
  std::uint64_t revision = 0;
  /// Of the whole.
  std::size_t size_bytes = 0;
  std::string bytes{};
};

namespace writes {

/// It becomes the name's latest. `body` must outlive the commit.
struct AddRevision {
  std::string name;
  RevisionRecord record;
  std::string_view body;
};

struct MarkDeleted {
  std::string name;
};

/// What the two above leave, for a copy that catches up.
struct SetName {
  std::string name;
  std::uint64_t revision = 0;
  bool deleted = false;
};

/// Drops every revision and name, for a copy that is fetched again.
struct DropDocuments {};

struct SetLabel {
  RevisionId id;
  std::string label;
};

struct Drop {
  RowKey key;
};

/// Copies a row, whole, to where nothing reads it.
struct SetAside {
  RowKey key;
  std::string cause;
  std::int64_t unix_ms = 0;
};

}  // namespace writes

using Write = std::variant<writes::AddRevision, writes::MarkDeleted, writes::SetName, writes::DropDocuments,
                           writes::SetLabel, Row, writes::Drop, writes::SetAside>;

/// Where a show is kept. It writes what it is told and no more: it picks no number, reads no clock, drops
/// nothing, and never looks inside a body. Failures throw `StoreError`.
class Store {
 public:
  virtual ~Store() = default;

  // For the one thread that writes.

  /// All of them, in order, are on disk when it returns; or none is.
  virtual void commit(std::span<const Write> writes) = 0;

  /// The highest revision that a name or an asset has had, even one that is gone; or 0.
  virtual std::uint64_t last_revision(Table table, std::string_view name) const = 0;

  /// Every kept revision, by name and then by number.
  virtual void for_each_revision(
      const std::function<void(std::string_view name, RevisionRecord)>& visit) const = 0;

  /// The latest revision of each name that is not deleted.
  virtual std::vector<RevisionId> latest() const = 0;

  /// The playbacks or the outputs, by name.
  virtual std::vector<Row> rows(Table table) const = 0;

  /// The rows whose bodies are not what was written.
  virtual std::vector<RowKey> damaged() const = 0;

  // For any thread. These never wait for a commit, or hold one up.

  virtual std::optional<std::string> read(const RevisionId& id) const = 0;
  virtual AssetPart read_asset(std::string_view name, std::size_t offset, std::size_t most_bytes) const = 0;

  /// The whole store at one instant, as a database in a temporary file that has no name. It gives up once
  /// `go_on` returns false.
  virtual std::ifstream copy(std::function<bool()> go_on) const = 0;
};

}  // namespace camrail
