#pragma once

#include <sys/socket.h>
#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/v1/camrail.pb.h"
#include "tests/support/daemon.hpp"

/// What the daemon's benchmarks share.
namespace camrail::test {

/// On the scale of a daemon's clock on this machine, and of the kernel's stamps on packets.
std::int64_t now_ns();

double percentile_us(std::vector<std::int64_t> times_ns, double percent);

v1::Rail winding_rail(const std::string& name, int points);
std::string framed(const google::protobuf::Message& message);

/// Keeps every thread of a process on one CPU; 0 is the calling thread alone.
void pin(pid_t process, int cpu);
/// Frees the calling thread, and whatever it starts from now on.
void unpin();

/// A daemon with the 64-point rail "winding" playing on a loop.
class PlayingDaemon : public Daemon {
 public:
  PlayingDaemon();
};

/// bare_server.cpp, in a process of its own as the daemon is.
class BareServer : public Process {
 public:
  explicit BareServer(std::vector<std::string> arguments);
  std::uint16_t port() const { return static_cast<std::uint16_t>(std::stoi(out())); }
};

/// A blocking socket on loopback. Every failure throws.
class Line {
 public:
  explicit Line(int descriptor);
  Line(Line&& other) noexcept;
  ~Line();

  static Line to(std::uint16_t port, int type = SOCK_STREAM);
  static Line listening(int type = SOCK_STREAM);
  std::uint16_t port() const;
  Line accept() const;

  int descriptor() const noexcept { return descriptor_; }
  void send(std::string_view bytes) const;
  /// What has come, once anything has. It lasts until this thread's next call on any line.
  std::string_view receive() const;

  /// From now on the kernel notes when bytes arrive, however late they are read.
  void stamp_arrivals() const;
  /// Fills some of `room`. Returns how much, and that time.
  std::pair<std::size_t, std::int64_t> receive_stamped(std::span<char> room) const;

 private:
  int descriptor_;
};

}  // namespace camrail::test
