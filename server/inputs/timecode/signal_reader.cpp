#include "server/inputs/timecode/signal_reader.hpp"

#include <utility>

namespace camrail::timecode {
namespace {

/// How late a recording's frame may be handed on. Its time is exact all the same.
constexpr std::chrono::milliseconds kReaderStep{5};
constexpr std::int64_t kPatienceNs = 5 * kNanosPerSecond;

}  // namespace

SignalReader::SignalReader(std::unique_ptr<Signal> signal, const Clock& clock)
    : signal_(std::move(signal)), clock_(clock), thread_([this](const std::stop_token& stop) {
        try {
          run(stop);
        } catch (const std::exception&) {
          const std::lock_guard lock(mutex_);
          failure_ = std::current_exception();
          changed_.notify_all();
        }
      }) {}

void SignalReader::expect(std::optional<FrameRate> rate) {
  const std::lock_guard lock(mutex_);
  expected_ = rate;
  if (!std::exchange(told_, true)) changed_.notify_all();
}

SignalReader::News SignalReader::take(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [&] {
    return failure_ || news_.ended || !news_.frames.empty() || !news_.diagnosis.empty();
  });
  if (failure_) std::rethrow_exception(failure_);
  return std::exchange(news_, {});
}

void SignalReader::run(const std::stop_token& stop) {
  {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(500), [&] { return told_; });
  }
  Pacer pacer;
  std::optional<std::int64_t> first_arrival_ns;
  bool judged = false;
  while (!stop.stop_requested() && !pacer.finished()) {
    if (pacer.wants_more(clock_.now_ns())) {
      const Reading reading = signal_->read(kReaderStep, expected());
      if (!first_arrival_ns) first_arrival_ns = reading.arrival_ns;
      judged = judged || !reading.frames.empty();
      pacer.add(reading);
    } else {
      std::this_thread::sleep_for(kReaderStep);
    }
    const std::int64_t now_ns = clock_.now_ns();
    News news{.frames = pacer.take(now_ns), .ended = pacer.finished()};
    if (!judged && (news.ended || now_ns - first_arrival_ns.value_or(now_ns) > kPatienceNs)) {
      news.diagnosis = signal_->diagnosis();
      judged = true;
    }
    if (news.ended || !news.frames.empty() || !news.diagnosis.empty()) publish(news);
  }
}

std::optional<FrameRate> SignalReader::expected() {
  const std::lock_guard lock(mutex_);
  return expected_;
}

void SignalReader::publish(const News& news) {
  const std::lock_guard lock(mutex_);
  news_.frames.insert(news_.frames.end(), news.frames.begin(), news.frames.end());
  news_.diagnosis += news.diagnosis;
  news_.ended = news.ended;
  changed_.notify_all();
}

}  // namespace camrail::timecode
