#include <algorithm>
#include <cmath>
#include <limits>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/curve/maths.hpp"
#include "camrail/motion/motion_check.hpp"
#include "camrail/rail/baked.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

/// The range of `timing.duration_s`.
constexpr double kLeastS = 1e-9;
constexpr double kMostS = 1e9;
/// A duration within this factor of the shortest will do.
constexpr double kCloseEnough = 1.001;
/// Each is a bake and a check. One is enough unless the bank decides.
constexpr int kMostTrials = 12;

struct Trial {
  double duration_s = 0;
  /// By how much the duration must stretch, were every rate to scale with it; infinite if nothing helps.
  double stretch = kInfinity;
  bool keeps_limits = false;
};

Trial judge(const Rail& rail, const MotionReport& report) {
  const MotionLimits& limits = rail.baked().limits;
  const auto excess = [&](Quantity quantity, std::optional<double> limit) {
    if (!limit) return 0.0;
    return report.peak(quantity).unbounded_count > 0 ? kInfinity : report.peak(quantity).value / *limit;
  };
  return {rail.duration_s(),
          std::max({excess(Quantity::kSpeedMps, limits.speed_mps),
                    std::sqrt(excess(Quantity::kAccelMps2, limits.accel_mps2)),
                    excess(Quantity::kTurnRateDps, limits.turn_rate_dps)}),
          report.breach_count == 0};
}

Trial try_duration(RailSpec& spec, double duration_s) {
  spec.timing.speed_mps.reset();
  spec.timing.duration_s = duration_s;
  try {
    const Scratch scratch;
    const Rail rail(spec);
    return judge(rail, check_motion(rail));
  } catch (const InvalidInput&) {
    // So fast that keys fall on one instant, or that the bank outgrows its table.
    return {duration_s};
  }
}

/// Where the stretch falls to just under 1, if it is the power of the duration that two trials suggest.
double next_guess_s(const Trial& before, const Trial& last) {
  constexpr double kAim = (1 + kCloseEnough) / 2;
  if (std::isinf(last.stretch)) return 2 * last.duration_s;
  const double power =
      maths::log(before.stretch / last.stretch) / maths::log(last.duration_s / before.duration_s);
  const double exponent = std::isfinite(power) ? 1 / std::clamp(power, 0.25, 4.0) : 1;
  return last.duration_s * maths::pow(last.stretch * kAim, exponent);
}

}  // namespace

std::optional<double> shortest_duration_s(RailSpec spec, const Rail& rail, const MotionReport& report) {
  const MotionLimits& limits = spec.limits;
  const bool limited = limits.speed_mps || limits.accel_mps2 || limits.turn_rate_dps;
  Trial last = judge(rail, report);
  if (!limited || !rail.baked().timing.even() || rail.baked().shake || std::isinf(last.stretch))
    return std::nullopt;

  double breaks_s = 0;
  double keeps_s = kInfinity;
  (last.keeps_limits ? keeps_s : breaks_s) = last.duration_s;
  // Exact but for the bank, which changes with speed.
  double guess_s = last.duration_s * last.stretch;
  for (int i = 0; i < kMostTrials; ++i) {
    const Trial trial = try_duration(spec, std::clamp(guess_s, kLeastS, kMostS));
    if (trial.keeps_limits) {
      keeps_s = std::min(keeps_s, trial.duration_s);
      if (trial.stretch * kCloseEnough >= 1 || trial.duration_s == kLeastS) break;
    } else {
      breaks_s = trial.duration_s;
    }
    if (keeps_s <= breaks_s * kCloseEnough || breaks_s == kMostS) break;
    guess_s = next_guess_s(last, trial);
    if (guess_s <= breaks_s || guess_s >= keeps_s) {
      guess_s = std::isinf(keeps_s) ? 2 * breaks_s : std::sqrt(std::max(breaks_s, kLeastS) * keeps_s);
    }
    last = trial;
  }
  return std::isinf(keeps_s) ? std::nullopt : std::optional(keeps_s);
}

}  // namespace camrail
