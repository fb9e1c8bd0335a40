#pragma once

#include <filesystem>
#include <mutex>

#include "server/store/folder_lock.hpp"
#include "server/store/sqlite.hpp"
#include "server/store/store.hpp"

namespace camrail {

/// A daemon's own database: `camrail.db` in its data folder.
class SqliteStore final : public Store {
 public:
  /// Opens or creates it, and brings an earlier format up to date. Refuses, and leaves as it was, a database
  /// whose structure is damaged, someone else's or a newer version's, and a folder that another daemon holds.
  explicit SqliteStore(const std::filesystem::path& folder);

  void commit(std::span<const Write> writes) override;
  std::uint64_t last_revision(Table table, std::string_view name) const override;
  void for_each_revision(const std::function<void(std::string_view, RevisionRecord)>& visit) const override;
  std::vector<RevisionId> latest() const override;
  std::vector<Row> rows(Table table) const override;
  std::vector<RowKey> damaged() const override;
  std::optional<std::string> read(const RevisionId& id) const override;
  AssetPart read_asset(std::string_view name, std::size_t offset, std::size_t most_bytes) const override;
  std::ifstream copy(std::function<bool()> go_on) const override;

  // For the one thread that writes.
  /// Of every row but those that are set aside.
  std::vector<RowKey> keys() const;
  std::vector<writes::SetName> names() const;
  /// For a copy of what is kept elsewhere: a power cut may take its last commits, but leaves it whole.
  void sync_lazily();

  /// Whether a commit waits for the disk, so that it outlives a power cut as well as a crash.
  bool syncs_every_commit() const;

 private:
  void apply(const writes::AddRevision& write);
  void apply(const writes::MarkDeleted& write);
  void apply(const writes::SetName& write);
  void apply(const writes::DropDocuments& write);
  void apply(const writes::SetLabel& write);
  void apply(const Row& row);
  void apply(const writes::Drop& write);
  void apply(const writes::SetAside& write);

  FolderLock lock_;
  std::filesystem::path file_;
  Database writer_;
  /// In write-ahead mode, a second connection reads a snapshot while the first one writes.
  Database reader_;
  mutable std::mutex reader_mutex_;
};

}  // namespace camrail
