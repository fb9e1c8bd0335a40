#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "camrail/playback/leg.hpp"
#include "server/live/beats.hpp"

namespace camrail {

/// What has happened in a take since its last stretch.
struct TakeStretch {
  std::string playback;
  std::uint64_t number = 0;
  std::string slate;
  Grid grid;
  /// As for the schema's `Take`.
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  /// The take's frames so far are those after the one, and up to the other.
  std::int64_t after_ns = 0;
  std::int64_t until_ns = 0;
  bool ended = false;
  std::vector<Leg> legs{};
  HouseLines house{};
};

/// Finds the takes in a playback's legs as they pass. It reads no clock.
class TakeRecorder {
 public:
  /// `house` holds at least the lines since the last call of `gather`, and outlives it.
  TakeRecorder(std::string playback, std::uint64_t last_number, const HouseLines& house, std::int64_t now_ns)
      : playback_(std::move(playback)), last_number_(last_number), house_(house), seen_ns_(now_ns) {}

  /// That of the output whose frames the next take is to have, if there is one.
  void set_output_grid(const std::optional<Grid>& grid) noexcept { output_grid_ = grid; }

  /// Drops all that it has gathered, and goes on from then as if its last take had that number.
  void restart(std::uint64_t last_number, std::int64_t from_ns);
  /// Goes on with a take that another node began, if `legs` reach back to its `until_ns`. Returns whether
  /// they do.
  bool resume(TakeStretch take, std::span<const Leg> legs);

  /// `legs` reach back to the last call.
  void gather(std::span<const Leg> legs, const std::string& slate, std::int64_t now_ns);

  /// What was gathered since the last call.
  std::vector<TakeStretch> take_stretches();

  std::uint64_t last_number() const noexcept { return last_number_; }
  bool recording() const noexcept { return open_.has_value(); }
  /// Whether a take has ended, and nobody has taken it.
  bool has_ended_takes() const noexcept { return !ended_.empty(); }

 private:
  void step(const Leg* before, const Leg& leg, const std::string& slate, std::int64_t at_ns);
  void begin(const Leg* before, const Leg& leg, const std::string& slate, std::int64_t at_ns);
  void gather_house();

  std::string playback_;
  std::uint64_t last_number_;
  const HouseLines& house_;
  std::int64_t seen_ns_;
  std::optional<Grid> output_grid_;
  std::optional<TakeStretch> open_;
  std::vector<TakeStretch> ended_;
  // Of the open take.
  Leg last_leg_;
  int edits_ = 0;
  std::optional<std::int64_t> house_from_ns_;
};

}  // namespace camrail
