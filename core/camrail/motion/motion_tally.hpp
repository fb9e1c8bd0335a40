#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "camrail/motion/motion_check.hpp"

namespace camrail {

/// Gathers the peak and the breaches of one quantity, cell by cell in order of time.
class MotionTally {
 public:
  struct Reading {
    double time_s = 0;
    double value = 0;
  };
  /// Evenly over a cell, both ends included.
  using Readings = std::array<Reading, 5>;
  using Gauge = std::function<double(double time_s)>;

  /// `source` must outlive this.
  MotionTally(Quantity quantity, const Source& source) : quantity_(quantity), source_(source) {}

  /// For the cells that follow.
  void set_limit(std::optional<double> limit);

  /// A cell that starts where the last one ended, and over which `readings` show every rise and fall of
  /// `gauge`. Unless it is `bounded`, it counts for breaches only.
  void add_cell(const Readings& readings, const Gauge& gauge, bool bounded);

  /// A place with no bound, at the end of the last cell.
  void add_unbounded(double time_s);

  /// Sets this quantity's peak, and appends its first `kMaxBreaches` breaches.
  void finish(MotionReport& report) &&;

 private:
  void add_extremes(const Readings& readings, const Gauge& gauge, double spread);
  void add_breaches(const Gauge& gauge);
  void add_excess(double from_s, double to_s, Reading worst);
  double crossing_s(const Gauge& gauge, double within_s, double over_s) const;
  Place place(double time_s) const { return {time_s, source_.sample(time_s).pose.distance_m}; }
  bool listing() const { return breach_count_ <= kMaxBreaches; }

  Quantity quantity_;
  /// Infinite for none.
  double limit_ = kInfinity;
  /// The limit, and what rounding may add to a value that is exactly on it.
  double threshold_ = kInfinity;
  const Source& source_;
  Peak peak_;
  std::optional<double> last_unbounded_s_;
  std::vector<Breach> breaches_;
  std::size_t breach_count_ = 0;
  double breach_end_s_ = 0;
  /// The current cell's readings and the extremes between them, so that the gauge is monotone in between.
  std::vector<Reading> outline_;
};

}  // namespace camrail
