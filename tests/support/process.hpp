#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/temp_folder.hpp"

namespace camrail::test {

/// How long a test waits for anything. Only a failing test waits this long.
inline constexpr std::chrono::seconds kPatience{30};

/// Polls until `holds` does; false if patience runs out first.
bool eventually(const std::function<bool()>& holds);

struct Outcome {
  /// The exit status, or 128 plus the signal that ended it.
  int status = 0;
  std::string out;
  std::string err;
};

/// A child process with its output kept in files. It is killed with this object, or with the test.
class Process {
 public:
  /// The program is looked up on PATH. `environment` holds extra "NAME=value" entries.
  explicit Process(std::vector<std::string> command, std::vector<std::string> environment = {});
  ~Process();

  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t id() const noexcept { return id_; }
  bool running();
  void signal(int number);

  /// Throws if the process outlasts patience.
  Outcome wait();

  /// So far.
  std::string out() const;
  std::string err() const;

  /// The most memory that it has had resident.
  std::size_t peak_memory_bytes() const;

  void limit_descriptors(std::size_t count) const;

 private:
  TempFolder output_;
  pid_t id_ = -1;
  std::optional<int> status_;
};

/// The built `camrail`, followed by `arguments`.
std::vector<std::string> camrail_command(const std::vector<std::string>& arguments);

/// Runs the built `camrail` to its end.
Outcome run_camrail(const std::vector<std::string>& arguments, std::vector<std::string> environment = {});

}  // namespace camrail::test
