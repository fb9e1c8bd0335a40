#include "server/inputs/timecode/pacer.hpp"

#include <algorithm>
#include <cmath>

namespace camrail::timecode {
namespace {

/// More than a live writer can have left waiting in a pipe, and in its own buffer, while we started.
constexpr double kMostBacklogS = 2;
/// Faster than any writer's clock.
constexpr double kFastestLive = 1.01;
constexpr double kReadAheadS = 0.5;

std::int64_t in_ns(double seconds) { return std::llround(seconds * 1e9); }

}  // namespace

void Pacer::add(const Reading& reading) {
  frames_.insert(frames_.end(), reading.frames.begin(), reading.frames.end());
  if (!reading.frames.empty()) self_timed_ = reading.frames.front().start_ns.has_value();
  if (reading.arrival_ns) arrive(reading.position_s, *reading.arrival_ns);
  if (!reading.ended) return;
  ended_ = true;
  if (kind_ == Kind::kUnknown) kind_ = Kind::kRecording;
  if (kind_ == Kind::kLive && !self_timed_ && !line_.sure()) frames_.clear();
}

void Pacer::arrive(double position_s, std::int64_t arrival_ns) {
  const double from_s = position_s_;
  position_s_ = position_s;
  if (kind_ == Kind::kRecording) {
    // One that ran dry goes on from where it was.
    if (origin_ns_ && arrival_ns > played_ns(from_s + kReadAheadS)) origin_ns_ = arrival_ns - in_ns(from_s);
    return;
  }
  if (kind_ == Kind::kLive && self_timed_) return;
  if (line_.add(position_s, arrival_ns) && !self_timed_) frames_.clear();

  const bool first = !first_arrival_ns_;
  if (first) first_arrival_ns_ = arrival_ns;
  const double lead_s =
      position_s - kFastestLive * static_cast<double>(arrival_ns - *first_arrival_ns_) / 1e9;
  if (lead_s > kMostBacklogS) kind_ = Kind::kRecording;
  constexpr double kGainS = 0.02;
  if (first || lead_s > lead_s_ + kGainS) {
    lead_s_ = lead_s;
    // A live signal needs three frames to lock, so the shortest trial costs it nothing. A full pipe is more
    // likely a recording, whose writer may have to wait for a processor.
    trial_end_ns_ = arrival_ns + in_ns(std::clamp(lead_s / 2, 0.05, 0.3));
  }
}

std::vector<SignalFrame> Pacer::take(std::int64_t now_ns) {
  if (kind_ == Kind::kUnknown && first_arrival_ns_ && now_ns >= trial_end_ns_) kind_ = Kind::kLive;
  if (kind_ == Kind::kRecording && !origin_ns_) origin_ns_ = now_ns - in_ns(taken_s_);
  std::vector<SignalFrame> due;
  for (; kind_ != Kind::kUnknown && !frames_.empty(); frames_.pop_front()) {
    SignalFrame& frame = frames_.front();
    if (kind_ == Kind::kRecording) {
      if (played_ns(frame.known_s) > now_ns) break;
      frame.start_ns = played_ns(frame.start_s);
    } else if (!self_timed_) {
      if (!line_.sure()) break;
      frame.start_ns = line_.time_ns(frame.start_s);
    }
    taken_s_ = frame.known_s;
    due.push_back(frame);
  }
  return due;
}

bool Pacer::wants_more(std::int64_t now_ns) const noexcept {
  return !ended_ && (!origin_ns_ || played_ns(position_s_ - kReadAheadS) < now_ns);
}

std::int64_t Pacer::played_ns(double position_s) const noexcept { return *origin_ns_ + in_ns(position_s); }

}  // namespace camrail::timecode
