#pragma once

#include <cmath>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "camrail/playback/playback.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/time/ticks.hpp"

namespace camrail::test {

/// A server time in 2027.
inline constexpr std::int64_t kStartNs = 1'800'000'000'000'000'000;

inline std::int64_t ns(double seconds) { return kStartNs + std::llround(seconds * 1e9); }
inline FrameRate fps(const char* text) { return *FrameRate::parse(text); }
inline Cue at_time(double time_s) { return {Playhead::time(time_s)}; }

inline NamedRail rail_through(const std::vector<Vec3>& positions, double duration_s, bool closed = false,
                              std::uint64_t revision = 1) {
  RailSpec spec{.closed = closed, .timing = {.duration_s = duration_s}};
  for (const Vec3& position : positions) spec.points.push_back({position});
  return {"rail", revision, Rail(spec)};
}

/// Along +Y at 1 m/s.
inline NamedRail line(double duration_s, std::uint64_t revision = 1) {
  return rail_through({{0, 0, 0}, {0, duration_s, 0}}, duration_s, false, revision);
}

inline NamedRail ring(double duration_s, std::uint64_t revision = 1) {
  return rail_through({{5, 0, 0}, {0, 5, 1}, {-5, 0, 0}, {0, -5, 1}}, duration_s, true, revision);
}

inline SourcePtr source(NamedRail rail) { return std::make_shared<const Source>(std::move(rail)); }

inline SourcePtr sequence(std::vector<ShotSpec> shots, std::uint64_t revision = 1) {
  return std::make_shared<const Source>("scene", revision, Space::kBlender, std::move(shots));
}

/// The field that `action` refuses.
template <typename Action>
std::string refused_field(Action action) {
  try {
    action();
  } catch (const InvalidInput& failure) {
    return failure.field();
  }
  return "(accepted)";
}

/// A playback whose times are seconds from `kStartNs`.
struct Deck {
  explicit Deck(SourcePtr latest, PlaybackSettings settings = {})
      : playback(std::move(latest), {std::move(settings)}, ns(-1)) {}

  /// With no lead, they take effect at exactly `now_s`, or on the tick from there.
  QueuedCommand send(double now_s, std::vector<Command> commands, std::optional<std::int64_t> at_ns = {}) {
    return playback.command(std::move(commands), at_ns, ns(now_s) - 1);
  }

  const Leg& leg(double server_s) const { return leg_at(playback.legs(), ns(server_s)); }
  Moment at_ns(std::int64_t server_ns) const {
    return moment_at(leg_at(playback.legs(), server_ns), server_ns);
  }
  Moment at(double server_s) const { return at_ns(ns(server_s)); }

  Playback playback;
};

/// Makes every kind of call on a playback, at random.
class RandomUser {
 public:
  explicit RandomUser(unsigned seed) : random_(seed) {
    for (const std::uint64_t revision : {1, 2}) {
      const double duration_s = 3.1 / static_cast<double>(revision);
      if (seed % 3 == 0) versions.push_back(source(line(duration_s, revision)));
      if (seed % 3 == 1) versions.push_back(source(ring(duration_s, revision)));
      if (seed % 3 == 2) {
        versions.push_back(sequence({{line(duration_s, revision), 1, 2}, {ring(1)}, {line(1), 0, {}, 0.5}}));
      }
    }
  }

  double number(double least, double most) { return std::uniform_real_distribution(least, most)(random_); }

  /// False if the call was refused.
  bool act(Playback& playback, std::int64_t now_ns) {
    return refused_field([&] { call(playback, now_ns); }) == "(accepted)";
  }

  std::vector<SourcePtr> versions;

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }

  void call(Playback& playback, std::int64_t now_ns) {
    const int kind = pick(20);
    if (kind == 0) {
      playback.follow(versions[pick(2)], now_ns);
    } else if (kind == 1) {
      playback.cancel(0, now_ns);
    } else if (kind < 7) {
      const Leg& leg = leg_at(playback.legs(), now_ns);
      const Cue near = at_time(moment_at(leg, now_ns).time_s + number(-0.2, 0.2));
      playback.drive({near, kind == 2 ? std::nullopt : std::optional(number(-2, 2))}, now_ns);
    } else {
      const std::int64_t at_ns = now_ns + std::llround(number(-3, 1) * 1e9);
      playback.command(pick(4) == 0 ? std::vector{command(), command()} : std::vector{command()}, at_ns,
                       now_ns);
    }
  }

  Command command() {
    const int kind = pick(12);
    if (kind < 4) return Play{pick(4) == 0, pick(4) == 0 ? number(0, 0.3) : 0};
    if (kind == 4) return pick(2) == 0 ? Command(Pause{}) : Stop{};
    if (kind == 5) return Seek{pick(2) == 0 ? at_time(number(-1, 4)) : Cue{std::int64_t{pick(60)}}};
    if (kind == 6) return Step{pick(7) - 3};
    return configure();
  }

  Configure configure() {
    Configure change;
    if (pick(3) == 0) change.rate = pick(2) == 0 ? number(-2, 2) : pick(5) - 2;
    if (pick(5) == 0) change.in_s = pick(2) * number(0, 2);
    if (pick(5) == 0) change.out_s.emplace(pick(2) == 0 ? std::optional(number(0, 4)) : std::nullopt);
    if (pick(3) == 0) change.loop = static_cast<Loop>(pick(3));
    if (pick(5) == 0) change.lead_s = pick(2) * number(0, 0.5);
    if (pick(5) == 0) change.frame_rate.emplace(pick(2) == 0 ? std::optional(fps("29.97")) : std::nullopt);
    if (pick(9) == 0) change.start_timecode = "01:00:00;00";
    if (pick(9) == 0) change.pinned = pick(2) == 0 ? versions[0] : nullptr;
    return change;
  }

  std::mt19937 random_;
};

}  // namespace camrail::test
