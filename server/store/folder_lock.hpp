#pragma once

#include <filesystem>

namespace camrail {

/// Holds a folder against other daemons until destroyed, or until the process ends in any way.
class FolderLock {
 public:
  /// Creates the folder if need be. Throws `StoreError` if it cannot, or if another process holds it.
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();

  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_ = -1;
};

}  // namespace camrail
