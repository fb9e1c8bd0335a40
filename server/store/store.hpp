#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/store/folder_lock.hpp"
#include "server/store/sqlite.hpp"

namespace camrail {

/// What a stored body holds. The numbers are part of the database's format.
enum class DocumentKind : std::int64_t { kRail = 1, kSequence = 2 };

/// One revision of something named. The store does not look inside `body`.
struct StoredRevision {
  DocumentKind kind = DocumentKind::kRail;
  std::string name;
  std::uint64_t revision = 0;
  std::string body;
};

/// What is known of a kept revision besides its body.
struct RevisionRecord {
  std::uint64_t revision = 0;
  std::int64_t stored_unix_ms = 0;
  std::string label;
  bool pinned = false;
  std::size_t size_bytes = 0;
};

/// A playback has no revisions: each save replaces the last.
struct SavedPlayback {
  std::string name;
  std::string source;
  std::string body;
  /// The names and revisions that it needs kept.
  std::vector<std::pair<std::string, std::uint64_t>> pins{};
};

/// A stretch of the preview's set.
struct SetPart {
  /// 0 if none was ever put.
  std::uint64_t revision = 0;
  /// Of the whole.
  std::size_t size_bytes = 0;
  std::string bytes{};
};

/// Which earlier revisions are kept. The latest of a name, and any that is labelled or pinned, always are.
struct Retention {
  /// Of each name.
  std::int64_t revisions = 100;
  /// While the database holds more than this, the oldest go, whatever their name.
  std::int64_t database_bytes = std::int64_t{1} << 30U;
};

/// A daemon's database. A change is on disk when its call returns, whole or not at all.
/// Any thread may call it, and waits for the others. Failures throw `StoreError`.
class Store {
 public:
  static constexpr std::int64_t kFormatVersion = 2;

  /// Opens or creates `folder`/camrail.db, and brings an earlier format up to date. Refuses, and leaves as it
  /// was, a database that is damaged, someone else's or from a newer version, and a folder that another
  /// daemon holds.
  explicit Store(const std::filesystem::path& folder, Retention retention = {});

  /// Visits the latest revision of everything of that kind that is not deleted. `visit` must not call back.
  void for_each(DocumentKind kind, const std::function<void(const StoredRevision&)>& visit) const;

  /// A kept revision, even of a deleted name; for 0, the newest.
  std::optional<StoredRevision> read(std::string_view name, std::uint64_t revision) const;

  /// Up to `count` kept revisions, from `newest` down; 0 starts at the top.
  std::vector<RevisionRecord> history(std::string_view name, std::uint64_t newest, std::size_t count) const;

  /// An empty label takes it off.
  void label(std::string_view name, std::uint64_t revision, std::string_view label);

  /// Returns the new revision: one more than the name has ever had.
  std::uint64_t put(DocumentKind kind, std::string_view name, std::string_view body);

  /// Also removes the playbacks of that source.
  void remove(std::string_view name);

  /// Without their pins.
  std::vector<SavedPlayback> playbacks() const;
  void save_playbacks(std::span<const SavedPlayback> playbacks);
  void remove_playback(std::string_view name);

  /// Their bodies, in the order of their names.
  std::vector<std::string> outputs() const;
  void add_output(std::string_view name, std::string_view body);
  void remove_output(std::string_view name);

  /// Replaces the preview's set, and returns its new revision.
  std::uint64_t put_set(std::string_view bytes);
  SetPart read_set(std::size_t offset, std::size_t most_bytes) const;

  /// The whole database at one instant, as a temporary file that has no name. It waits for no other call, and
  /// none waits for it.
  std::ifstream copy() const;

  /// Whether a commit waits for the disk, so that it outlives a power cut as well as a crash.
  bool syncs_every_commit() const;

 private:
  void prune(std::string_view name, std::int64_t latest);
  std::int64_t used_bytes() const;

  Retention retention_;
  FolderLock lock_;
  std::filesystem::path file_;
  mutable std::mutex mutex_;
  Database database_;
};

}  // namespace camrail
