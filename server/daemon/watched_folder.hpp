#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "camrail/v1/camrail.pb.h"
#include "camrail/wire/rail_file.hpp"

namespace camrail {

class Service;

struct WatchOptions {
  /// Empty to watch none.
  std::filesystem::path folder;
  /// Whether a file of that name is one to read.
  std::function<bool(const std::filesystem::path&)> wants;
  std::function<SourceFile(const std::filesystem::path&)> read;
};

/// Puts a folder's files as they are saved, as a client of the service would. It looks at their dates, since
/// no notification crosses a network share or a container's mount.
class WatchedFolder {
 public:
  /// Puts what is there now before it returns, and goes on from a thread of its own.
  WatchedFolder(WatchOptions options, Service& service);

 private:
  /// Its inode, its size, and when it last changed in any way.
  using Stamp = std::array<std::int64_t, 4>;

  struct File {
    Stamp seen{};
    /// Unset if it is to be tried again.
    std::optional<Stamp> tried{};
    /// Of its rail or sequence, unless it is a bundle.
    std::string name{};
    std::optional<v1::Error> refusal{};
    /// Whether it was the same at the last two looks.
    bool still = false;
  };

  /// Rung when the service has something for this client, perhaps after it has gone.
  struct Bell {
    std::mutex mutex;
    std::condition_variable_any rung;
    bool ringing = false;
  };

  void look(const std::stop_token& stop, bool at_once);
  bool list(bool at_once);
  void put(const std::filesystem::path& path, File& file, SourceFile source, const std::stop_token& stop);
  v1::ServerMessage ask(const v1::ClientMessage& request, const std::stop_token& stop);
  void refuse(const std::filesystem::path& path, File& file, const std::exception& failure);
  void retry(bool passing_only);
  void report();

  WatchOptions options_;
  Service& service_;
  std::map<std::filesystem::path, File> files_;
  std::shared_ptr<Bell> bell_ = std::make_shared<Bell>();
  std::jthread thread_;
};

}  // namespace camrail
