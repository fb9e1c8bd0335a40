#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/process.hpp"
#include "tests/support/temp_folder.hpp"

namespace camrail::test {

/// The real `camrail serve` on free loopback ports, with a data folder of its own.
class Daemon {
 public:
  /// Returns once it is ready. `arguments` are added to the command.
  explicit Daemon(std::vector<std::string> arguments = {});

  /// Kills it if it still runs, and starts it again on the same ports and data.
  void restart();

  /// `door` is "tcp" or "grpc"; the result is fit for `--server` and `Client`.
  std::string address(const std::string& door) const;
  std::uint16_t port(const std::string& door) const { return ports_.at(door); }

  const std::filesystem::path& data() const noexcept { return data_.path(); }
  Process& process() { return *process_; }

 private:
  TempFolder data_;
  std::vector<std::string> arguments_;
  std::map<std::string, std::uint16_t> ports_{{"tcp", 0}, {"grpc", 0}, {"http", 0}};
  std::optional<Process> process_;
};

}  // namespace camrail::test
