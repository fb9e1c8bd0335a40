#include "server/store/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "server/store/store.hpp"

namespace camrail {

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) {
    descriptor_ = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor_ >= 0 && ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
    error.assign(errno, std::generic_category());
    if (descriptor_ >= 0) ::close(descriptor_);
  }
  const std::string cause = error == std::errc::operation_would_block
                                ? "another daemon holds it; stop that one, or give this one its own --data"
                                : error.message();
  throw StoreError(fmt::format("cannot use the data folder {}: {}", folder.string(), cause));
}

FolderLock::~FolderLock() { ::close(descriptor_); }

}  // namespace camrail
