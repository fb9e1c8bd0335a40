#include "camrail/motion/motion_check.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/maths.hpp"
#include "camrail/curve/table.hpp"
#include "camrail/motion/cells.hpp"
#include "camrail/motion/motion_probe.hpp"
#include "camrail/motion/motion_tally.hpp"
#include "camrail/playback/shot_aim.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

constexpr std::size_t kReadings = std::tuple_size_v<MotionTally::Readings>;
using Turns = std::array<Turn, kReadings>;

/// A smaller jump is no step: in radians (0.006°, as fine as the bank is tabulated), or as a share of a
/// velocity or an acceleration.
constexpr double kStep = 1e-4;

/// Bounds the work: so many halvings for any rail, and so many more for each of its cells.
constexpr std::size_t kHalvings = 1'000'000;
constexpr std::size_t kHalvingsPerCell = 16;

/// Whether the rates of turn add up, by Simpson's rule, to the turns between their places. If not, the bank,
/// the frame or the aim does something between them, however brief.
bool explains_turning(const Turns& turns, double width_s, double slack_rad) {
  constexpr double kSlackShare = 2e-3;
  for (std::size_t i = 0; i + 2 < kReadings; i += 2) {
    const Vec3 first = rotation_between(turns[i].orientation, turns[i + 1].orientation);
    const Vec3 second = rotation_between(turns[i + 1].orientation, turns[i + 2].orientation);
    const Vec3 summed =
        (turns[i].rate_rad_per_s + 4.0 * turns[i + 1].rate_rad_per_s + turns[i + 2].rate_rad_per_s) *
        (width_s / (kReadings - 1) / 3);
    const double allowed_rad = slack_rad + kSlackShare * (glm::length(first) + glm::length(second));
    if (glm::distance(summed, first + second) > allowed_rad) return false;
  }
  return true;
}

/// What plays between two times: one shot, or a blend of two.
struct Passage {
  struct Shot {
    const Rail::Baked* rail = nullptr;
    double rate = 1;
    std::vector<Cell> cells{};
  };

  Shot shot{};
  /// With no rail, outside a blend.
  Shot outgoing{};
  /// Any other times at which a formula changes. Sorted.
  std::vector<double> breaks_s{};
  bool aimed = false;
};

std::optional<double> stricter(std::optional<double> a, std::optional<double> b) {
  return a && b ? std::min(a, b) : (a ? a : b);
}

/// Goes through a move in cells, within each of which the motion is smooth and has no narrow feature.
class Sweep {
 public:
  Sweep(const Source& source, const PlayedStretch& stretch)
      : source_(source),
        stretch_(stretch),
        instant_s_(kInstantShare * source.duration_s()),
        speed_(Quantity::kSpeedMps, source),
        accel_(Quantity::kAccelMps2, source),
        jerk_(Quantity::kJerkMps3, source),
        turn_rate_(Quantity::kTurnRateDps, source) {}

  /// It starts where the one before ended.
  void add(const Passage& passage) {
    const std::vector<Cell>& cells = passage.shot.cells;
    const std::vector<Cell>& leaving = passage.outgoing.cells;
    if (cells.empty()) return;
    const MotionLimits& own = passage.shot.rail->limits;
    const MotionLimits& other = leaving.empty() ? own : passage.outgoing.rail->limits;
    const auto limit = [&](std::optional<double> MotionLimits::*member, Quantity quantity) {
      return stricter(own.*member, other.*member).value_or(kInfinity) / gain(quantity);
    };
    speed_.set_limit(limit(&MotionLimits::speed_mps, Quantity::kSpeedMps));
    accel_.set_limit(limit(&MotionLimits::accel_mps2, Quantity::kAccelMps2));
    turn_rate_.set_limit(limit(&MotionLimits::turn_rate_dps, Quantity::kTurnRateDps));
    aimed_ = passage.aimed;
    halvings_left_ += kHalvingsPerCell * (cells.size() + leaving.size() + passage.breaks_s.size());
    if (!last_) covered_s_ = std::max(cells.front().from_s, stretch_.in_s);
    auto next = passage.breaks_s.begin();
    auto left = leaving.begin();
    for (const Cell& cell : cells) {
      if (cell.to_s <= stretch_.in_s || cell.from_s >= stretch_.out_s) continue;
      if (cell.after_stop && cell.from_s >= stretch_.in_s) add_stop();
      played_ = {passage.shot.rail, cell.span, cell.origin_s, passage.shot.rate};
      for (double from_s = cell.from_s; from_s < cell.to_s;) {
        next = std::find_if(next, passage.breaks_s.end(), [&](double at_s) { return at_s > from_s; });
        double to_s = next != passage.breaks_s.end() ? std::min(*next, cell.to_s) : cell.to_s;
        bounded_ = cell.bounded;
        blend_.reset();
        if (!leaving.empty()) {
          left = advanced(left, leaving.end(), from_s);
          if (left->to_s > from_s) to_s = std::min(to_s, left->to_s);
          bounded_ = bounded_ && left->bounded;
          blend_ = {{passage.outgoing.rail, left->span, left->origin_s, passage.outgoing.rate},
                    cells.front().from_s,
                    cells.back().to_s - cells.front().from_s};
        }
        cover(std::max(std::exchange(from_s, to_s), stretch_.in_s), std::min(to_s, stretch_.out_s));
      }
    }
  }

  void cut() { last_.reset(); }

  void close_lap() {
    if (!first_ || stretch_.in_s > 0 || stretch_.out_s < source_.duration_s()) return;
    first_->time_s += source_.duration_s();
    add_steps(*last_, *first_);
  }

  MotionReport report() && {
    MotionReport report;
    for (MotionTally* tally : {&speed_, &accel_, &jerk_, &turn_rate_}) std::move(*tally).finish(report);
    std::stable_sort(report.breaches.begin(), report.breaches.end(),
                     [](const Breach& a, const Breach& b) { return a.from.time_s < b.from.time_s; });
    report.breaches.resize(std::min(report.breaches.size(), kMaxBreaches));
    for (std::size_t i = 0; i < kQuantities; ++i) report.peaks[i].value *= gain(static_cast<Quantity>(i));
    for (Breach& breach : report.breaches) {
      breach.limit *= gain(breach.quantity);
      breach.value *= gain(breach.quantity);
    }
    return report;
  }

 private:
  /// How many times the source's own a quantity is, as it is played.
  double gain(Quantity quantity) const {
    const double speed = stretch_.speed;
    if (quantity == Quantity::kJerkMps3) return speed * speed * speed;
    return quantity == Quantity::kAccelMps2 ? speed * speed : speed;
  }

  /// The motion at one end of a cell.
  struct Edge {
    double time_s = 0;
    Travel travel{};
    Turn turn{};
  };

  /// An instant is passed over, so whatever happens in it shows as a step between its neighbours.
  void cover(double from_s, double to_s) {
    // The turn that may go unexplained. It shrinks with a very short cell, where it would be a high rate.
    constexpr double kSlackRad = kStep / 5;
    constexpr double kShortInstants = 1e4;
    const double width_s = to_s - from_s;
    if (width_s <= instant_s_) return;
    checkpoint();
    const MotionProbe probe(source_, played_, blend_, from_s, to_s);
    std::array<double, kReadings> times_s{};
    Turns turns;
    for (std::size_t i = 0; i < kReadings; ++i) {
      times_s[i] = maths::lerp(from_s, to_s, static_cast<double>(i) / (kReadings - 1));
      turns[i] = probe.turn(times_s[i]);
    }
    const double slack_rad = kSlackRad * std::min(1.0, width_s / (kShortInstants * instant_s_)) +
                             4 * probe.rounding_rad_per_s() * width_s;
    if (explains_turning(turns, width_s, slack_rad)) return add_cell(probe, times_s, turns);
    if (halvings_left_-- == 0) {
      throw InvalidInput("points", "make the camera spin or tremble too often to check its motion");
    }
    cover(from_s, std::midpoint(from_s, to_s));
    cover(std::midpoint(from_s, to_s), to_s);
  }

  void add_cell(const MotionProbe& probe, std::array<double, kReadings> times_s, const Turns& turns) {
    std::array<Travel, kReadings> travels;
    for (std::size_t i = 0; i < kReadings; ++i) travels[i] = probe.travel(times_s[i]);
    const Edge start{times_s.front(), travels.front(), turns.front()};
    if (last_) add_steps(*last_, start);
    if (!first_) first_ = start;
    times_s.front() = std::exchange(covered_s_, times_s.back());
    last_ = {times_s.back(), travels.back(), turns.back()};

    MotionTally::Readings readings;
    const auto add_travel = [&](MotionTally& tally, Vec3 Travel::*vector, bool bounded) {
      for (std::size_t i = 0; i < kReadings; ++i) readings[i] = {times_s[i], glm::length(travels[i].*vector)};
      const auto gauge = [&](double time_s) { return glm::length(probe.travel(time_s).*vector); };
      tally.add_cell(readings, gauge, bounded);
    };
    add_travel(speed_, &Travel::velocity_mps, true);
    add_travel(accel_, &Travel::accel_mps2, bounded_);
    add_travel(jerk_, &Travel::jerk_mps3, bounded_);

    const auto dps = [](const Turn& turn) { return glm::length(turn.rate_rad_per_s) / kRadPerDeg; };
    for (std::size_t i = 0; i < kReadings; ++i) readings[i].value = dps(turns[i]);
    const auto gauge = [&](double time_s) { return dps(probe.turn(time_s)); };
    turn_rate_.add_cell(readings, gauge, bounded_ || aimed_);
  }

  /// A step is a change between two cells that the rates on either side do not account for.
  void add_steps(const Edge& before, const Edge& after) {
    const double gap_s = after.time_s - before.time_s + instant_s_;
    const auto both = [](const Vec3& a, const Vec3& b) { return glm::length(a) + glm::length(b); };
    const auto steps = [&](Vec3 Travel::*value, Vec3 Travel::*rate) {
      const Travel& a = before.travel;
      const Travel& b = after.travel;
      return glm::distance(a.*value, b.*value) >
             kAtRest + kStep * both(a.*value, b.*value) / 2 + gap_s * both(a.*rate, b.*rate);
    };
    const bool jolts = steps(&Travel::velocity_mps, &Travel::accel_mps2);
    if (jolts) accel_.add_unbounded(before.time_s);
    if (jolts || steps(&Travel::accel_mps2, &Travel::jerk_mps3)) jerk_.add_unbounded(before.time_s);
    if (glm::length(rotation_between(before.turn.orientation, after.turn.orientation)) >
        kStep + gap_s * both(before.turn.rate_rad_per_s, after.turn.rate_rad_per_s)) {
      turn_rate_.add_unbounded(before.time_s);
    }
  }

  using CellAt = std::vector<Cell>::const_iterator;

  /// The outgoing shot's cell at a time, or its last. Adds the stops on the way there.
  CellAt advanced(CellAt cell, CellAt end, double time_s) {
    while (cell->to_s <= time_s && cell + 1 != end) {
      ++cell;
      if (cell->after_stop && cell->from_s >= stretch_.in_s && cell->from_s < stretch_.out_s) add_stop();
    }
    return cell;
  }

  void add_stop() {
    accel_.add_unbounded(covered_s_);
    jerk_.add_unbounded(covered_s_);
    if (!aimed_) turn_rate_.add_unbounded(covered_s_);
  }

  const Source& source_;
  PlayedStretch stretch_;
  double instant_s_;
  MotionTally speed_;
  MotionTally accel_;
  MotionTally jerk_;
  MotionTally turn_rate_;
  std::size_t halvings_left_ = kHalvings;
  double covered_s_ = 0;
  // Of the cell in hand.
  PlayedRail played_;
  std::optional<BlendFrom> blend_;
  bool bounded_ = true;
  bool aimed_ = false;
  std::optional<Edge> first_;
  std::optional<Edge> last_;
};

/// One phase of the timing, or a blend, can rise and fall several times, and a quarter of one cannot.
constexpr int kParts = 4;

/// Cuts a sequence into passages.
class Passages {
 public:
  explicit Passages(const Source& source) : source_(source) {}

  Passage of(std::size_t shot, double from_s, double to_s, bool blends) {
    Passage passage{.aimed = true};
    passage.shot = add_shot(shot, from_s, to_s, passage);
    if (blends) {
      passage.outgoing = add_shot(shot - 1, from_s, to_s, passage);
      for (int part = 1; part < 2 * kParts; ++part)
        passage.breaks_s.push_back(maths::lerp(from_s, to_s, 0.5 * part / kParts));
    }
    sort_distinct(passage.breaks_s);
    return passage;
  }

  /// Outside any `Scratch`, since they are kept.
  void prepare(std::size_t shot) {
    const ShotSpec& spec = source_.shots()[shot];
    for (const NamedRail* used : {&spec.rail, spec.target ? &*spec.target : &spec.rail}) {
      const Rail::Baked& rail = used->rail.baked();
      if (!passes_.contains(&rail)) passes_.emplace(&rail, cells_of(rail, kParts));
    }
  }

 private:
  Passage::Shot add_shot(std::size_t shot, double from_s, double to_s, Passage& passage) {
    const ShotSpec& spec = source_.shots()[shot];
    const Source::Fit& fit = source_.fits()[shot];
    const double start_s = source_.shot_starts_s()[shot];
    const auto cells = [&](const Rail::Baked& rail, double origin_s, double rate) {
      return cells_between(passes_.at(&rail), rail.closed, origin_s, rate, from_s, to_s, spare_);
    };
    const Rail::Baked& rail = spec.rail.rail.baked();
    passage.aimed = passage.aimed && (rail.aim || fit.aim);
    if (fit.aim) {
      std::vector<double> turns_s;
      fit.aim->append_breaks(turns_s);
      for (const double into_s : turns_s) passage.breaks_s.push_back(start_s + into_s);
      for (const Cell& cell : cells(spec.target->rail.baked(), 0, 1)) passage.breaks_s.push_back(cell.to_s);
    }
    Passage::Shot played{&rail, spec.rate, cells(rail, start_s - fit.in_s / spec.rate, spec.rate)};
    if (!played.cells.empty()) played.cells.back().to_s = to_s;
    return played;
  }

  const Source& source_;
  std::map<const Rail::Baked*, std::vector<Cell>> passes_;
  std::size_t spare_ = kMaxTableRows;
};

MotionReport check_sequence_motion(const Source& source, const PlayedStretch& played) {
  Sweep whole(source, played);
  Passages passages(source);
  std::vector<BlendReport> blends;
  const std::span<const double> starts_s = source.shot_starts_s();
  for (std::size_t shot = 0; shot < starts_s.size(); ++shot) {
    passages.prepare(shot);
    checkpoint(2 * (sizeof(BlendReport) + kQuantities * kMaxUnboundedPlaces * sizeof(Place)));
    const Scratch scratch;
    const double alone_s = starts_s[shot] + source.fits()[shot].blend_s;
    if (alone_s > starts_s[shot]) {
      const Passage blend = passages.of(shot, starts_s[shot], alone_s, true);
      whole.add(blend);
      Sweep own(source, played);
      own.add(blend);
      if (alone_s > played.in_s && starts_s[shot] < played.out_s)
        blends.push_back({shot, starts_s[shot], alone_s, std::move(own).report().peaks});
    } else {
      whole.cut();
    }
    // A cut takes effect a moment early, so that one meant for a frame does not round to after it.
    const bool cuts = shot + 1 < starts_s.size() && source.fits()[shot + 1].blend_s == 0;
    const double end_s = shot + 1 < starts_s.size() ? starts_s[shot + 1] : source.duration_s();
    whole.add(passages.of(shot, alone_s, cuts ? end_s - 2 * kStartSlackS : end_s, false));
  }
  MotionReport report = std::move(whole).report();
  report.blends = std::move(blends);
  return report;
}

}  // namespace

MotionReport check_motion(const Source& source) { return check_motion(source, {}); }

MotionReport check_motion(const Source& source, const PlayedStretch& played) {
  if (source.rail() == nullptr) return check_sequence_motion(source, played);
  const Rail::Baked& rail = source.rail()->baked();
  const Scratch scratch;
  Sweep sweep(source, played);
  sweep.add({.shot = {&rail, 1, cells_of(rail, kParts)}, .aimed = rail.aim.has_value()});
  if (rail.closed) sweep.close_lap();
  return std::move(sweep).report();
}

MotionReport check_motion(const Rail& rail) { return check_motion(Source(NamedRail{"", 0, rail})); }

double stretch_for(const Breach& breach) noexcept {
  const double excess = breach.value / breach.limit;
  return breach.quantity == Quantity::kAccelMps2 ? std::sqrt(excess) : excess;
}

}  // namespace camrail
