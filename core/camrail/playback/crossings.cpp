#include "camrail/playback/crossings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace camrail {
namespace {

/// A playhead this near to a marker has reached it, so that rounding between two legs neither repeats a
/// crossing nor loses it.
constexpr double kReachedS = 1e-7;
/// A leg that ends on a tick may be cut short by this much.
constexpr double kTickSlackS = 2e-9;
/// About 30 years; a later crossing's time might not fit 64 bits.
constexpr double kFurthestS = 1e9;

/// Follows one moving leg by its travel: how far the playhead has gone from the near end of the range, in
/// the source's seconds and whatever the loops.
class Walk {
 public:
  Walk(const Leg& leg, std::int64_t end_ns)
      : leg_(leg),
        end_ns_(end_ns),
        span_s_(leg.out_s - leg.in_s),
        brake_s_(static_cast<double>(leg.brake_ns) / 1e9),
        start_s_(leg.rate > 0 ? leg.time_s - leg.in_s : leg.out_s - leg.time_s),
        end_s_(travel_s(std::min(since_start_s(end_ns) + kTickSlackS, kFurthestS))),
        repeats_(leg.loop != Loop::kOnce && span_s_ >= kMinRepeatS) {
    const std::span<const Marker> all = leg.source->markers();
    const auto early = [&](const Marker& marker) { return marker.time_s < leg.in_s - kReachedS; };
    const auto in_time = [&](const Marker& marker) { return marker.time_s <= leg.out_s + kReachedS; };
    markers_ = all.first(std::partition_point(all.begin(), all.end(), in_time) - all.begin())
                   .subspan(std::partition_point(all.begin(), all.end(), early) - all.begin());
  }

  void gather(std::int64_t after_ns, std::int64_t until_ns, std::size_t most,
              std::vector<Crossing>& out) const {
    if (markers_.empty()) return;
    // A little early: the exact times decide.
    const double from_s = travel_s(std::max(since_start_s(after_ns) - 1e-6, 0.0)) - kReachedS;
    auto pass = repeats_ ? static_cast<std::int64_t>(std::floor(from_s / span_s_)) : 0;
    do {
      for (std::size_t i = first_beyond(pass, from_s); i < markers_.size(); ++i) {
        const double at_s = travel_to_s(pass, i);
        if (at_s > end_s_ + kReachedS) return;
        const std::int64_t server_ns = time_of_ns(at_s);
        if (server_ns > until_ns || out.size() >= most) return;
        // At a turn, the pass before has counted it.
        const bool at_turn =
            leg_.loop == Loop::kPingPong && at_s - static_cast<double>(pass) * span_s_ <= kReachedS;
        if (server_ns > after_ns && at_s > start_s_ + kReachedS && !at_turn) {
          out.push_back({&marker(pass, i), server_ns, reverse(pass)});
        }
      }
      ++pass;
    } while (repeats_);
  }

 private:
  double since_start_s(std::int64_t server_ns) const {
    return server_ns <= leg_.origin_ns() ? 0 : static_cast<double>(server_ns - leg_.origin_ns()) / 1e9;
  }

  double travel_s(double elapsed_s) const {
    if (brake_s_ > 0) {
      elapsed_s = std::min(elapsed_s, brake_s_);
      elapsed_s *= 1 - elapsed_s / (2 * brake_s_);
    }
    return start_s_ + std::abs(leg_.rate) * elapsed_s;
  }

  std::int64_t time_of_ns(double at_s) const {
    double elapsed_s = std::clamp((at_s - start_s_) / std::abs(leg_.rate), 0.0, kFurthestS);
    if (brake_s_ > 0) elapsed_s = brake_s_ * (1 - std::sqrt(std::max(1 - 2 * elapsed_s / brake_s_, 0.0)));
    return std::min<std::int64_t>(leg_.origin_ns() + std::llround(elapsed_s * 1e9), end_ns_);
  }

  bool reverse(std::int64_t pass) const {
    return (leg_.rate < 0) != (leg_.loop == Loop::kPingPong && pass % 2 != 0);
  }

  /// In the order that this pass meets them.
  const Marker& marker(std::int64_t pass, std::size_t i) const {
    return markers_[reverse(pass) ? markers_.size() - 1 - i : i];
  }

  double travel_to_s(std::int64_t pass, std::size_t i) const {
    const double time_s = marker(pass, i).time_s;
    return static_cast<double>(pass) * span_s_ + (reverse(pass) ? leg_.out_s - time_s : time_s - leg_.in_s);
  }

  std::size_t first_beyond(std::int64_t pass, double from_s) const {
    const auto behind = [&](const Marker& nth) { return travel_to_s(pass, &nth - markers_.data()) < from_s; };
    return std::partition_point(markers_.begin(), markers_.end(), behind) - markers_.begin();
  }

  const Leg& leg_;
  std::int64_t end_ns_;
  double span_s_;
  double brake_s_;
  double start_s_;
  double end_s_;
  bool repeats_;
  std::span<const Marker> markers_;
};

}  // namespace

std::vector<Crossing> crossings(std::span<const Leg> legs, std::int64_t after_ns, std::int64_t until_ns,
                                std::size_t most) {
  std::vector<Crossing> found;
  for (std::size_t i = &leg_at(legs, after_ns) - legs.data(); i < legs.size() && legs[i].start_ns <= until_ns;
       ++i) {
    if (legs[i].rate == 0) continue;
    // The legs that nudges split from this one have its formula, and are walked with it.
    const Leg& leg = legs[i];
    while (i + 1 < legs.size() && legs[i + 1].origin_ns() == leg.origin_ns()) ++i;
    const std::int64_t end_ns =
        i + 1 < legs.size() ? legs[i + 1].start_ns : std::numeric_limits<std::int64_t>::max();
    Walk(leg, end_ns).gather(after_ns, until_ns, most, found);
  }
  return found;
}

}  // namespace camrail
