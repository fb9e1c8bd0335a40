#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "server/inputs/timecode/signal.hpp"

namespace camrail::timecode {

/// Reads and paces a signal on a thread of its own, so that a slow daemon cannot make an arrival seem late.
/// Its methods are for one other thread.
class SignalReader {
 public:
  struct News {
    /// Each has its `start_ns`.
    std::vector<SignalFrame> frames{};
    /// Given once, if the signal ends or runs for some seconds before any frame.
    std::string diagnosis{};
    bool ended = false;
  };

  /// `clock` is the signal's. Reading starts at the first `expect`, or in half a second.
  SignalReader(std::unique_ptr<Signal> signal, const Clock& clock);

  /// The rate to assume from now on, where the signal leaves a doubt.
  void expect(std::optional<FrameRate> rate);

  /// What has happened since the last call, waiting up to `timeout` for something. Throws the source's
  /// failure.
  News take(std::chrono::milliseconds timeout);

 private:
  void run(const std::stop_token& stop);
  std::optional<FrameRate> expected();
  void publish(const News& news);

  std::unique_ptr<Signal> signal_;
  const Clock& clock_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool told_ = false;
  std::optional<FrameRate> expected_;
  News news_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace camrail::timecode
