#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "camrail/motion/deviation.hpp"

// Cleaning and retiming a move: see docs/processing.md.

namespace camrail {

/// They run in this order.
struct ProcessSteps {
  bool despike = false;
  std::optional<double> smooth_s{};
  /// In and out, which is infinite for the end.
  std::optional<std::pair<double, double>> trim_s{};
  /// One of these at most.
  std::optional<double> speed{};
  std::optional<double> duration_s{};
  bool fit_limits = false;
  std::optional<Tolerance> simplify{};
};

/// What one step did.
struct StepReport {
  enum class Step { kDespike, kSmooth, kTrim, kRetime, kFitLimits, kSimplify };

  Step step = Step::kDespike;
  /// The most, at the same place in the move. Shake is left out.
  double moved_m = 0;
  double turned_deg = 0;
  /// After it.
  std::size_t points = 0;
  double duration_s = 0;
};

struct Processed {
  RailSpec spec;
  std::vector<StepReport> reports;
};

/// The same rail and steps give the same bits. Throws `InvalidInput` at a bad rail, at a bad step, whose
/// field starts with "steps.", or if the result has over `most_points`.
Processed process(RailSpec spec, const ProcessSteps& steps, std::size_t most_points);

}  // namespace camrail
