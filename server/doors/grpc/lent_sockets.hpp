#pragma once

#include <sys/socket.h>
#include <sys/stat.h>

#include <unordered_map>

namespace camrail {

/// Sockets that a library has taken over, and closes without telling. One thread at a time.
class LentSockets {
 public:
  void add(int descriptor) { inodes_[descriptor] = socket_inode(descriptor); }

  /// Fails all reading and writing on those that are still open. No socket may be opened meanwhile.
  void cut() const {
    for (const auto& [descriptor, inode] : inodes_) {
      if (socket_inode(descriptor) == inode) ::shutdown(descriptor, SHUT_RDWR);
    }
  }

 private:
  /// It tells a socket from a later holder of the same descriptor. 0 for what is no socket.
  static ino_t socket_inode(int descriptor) {
    struct stat status {};
    return ::fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
  }

  std::unordered_map<int, ino_t> inodes_;
};

}  // namespace camrail
