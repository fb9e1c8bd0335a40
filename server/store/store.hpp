#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "camrail/store/folder_lock.hpp"
#include "camrail/store/sqlite.hpp"

namespace camrail {

/// What a stored body holds. The numbers are part of the database's format.
enum class DocumentKind : std::int64_t { kRail = 1 };

/// One revision of something named. The store does not look inside `body`.
struct Document {
  DocumentKind kind = DocumentKind::kRail;
  std::string name;
  std::uint64_t revision = 0;
  std::string body;
};

/// A daemon's database. A change is on disk when its call returns, whole or not at all.
/// For one thread at a time. Failures throw `StoreError`.
class Store {
 public:
  static constexpr std::int64_t kFormatVersion = 1;

  /// Opens or creates `folder`/camrail.db. Refuses, and leaves as it was, a database that is damaged,
  /// someone else's or from a newer version, and a folder that another daemon holds.
  explicit Store(const std::filesystem::path& folder);

  /// Visits the latest revision of everything of that kind that is not deleted.
  void for_each(DocumentKind kind, const std::function<void(const Document&)>& visit) const;

  /// Returns the new revision: one more than the name has ever had.
  std::uint64_t put(DocumentKind kind, std::string_view name, std::string_view body);

  void remove(std::string_view name);

  /// Whether a commit waits for the disk, so that it outlives a power cut as well as a crash.
  bool syncs_every_commit() const;

 private:
  FolderLock lock_;
  Database database_;
};

}  // namespace camrail
