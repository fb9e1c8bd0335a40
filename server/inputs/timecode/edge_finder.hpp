#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace camrail::timecode {

/// Finds the edges of a square wave of LTC's pitch, whatever its level, polarity and offset.
/// libltc sees only 8 bits, around a fixed centre, so it cannot be given quiet or noisy sound as it is.
class EdgeFinder {
 public:
  explicit EdgeFinder(int sample_rate);

  /// Takes the next sample. If that confirms an edge, says where it was, in seconds since the first sample.
  std::optional<double> add(float sample) noexcept;

 private:
  double smoothed(double value) noexcept;

  double sample_rate_;
  /// The share that each sample has in `centre_` and `level_`.
  double follow_;
  std::vector<double> window_;
  std::size_t oldest_ = 0;
  double sum_ = 0;
  std::int64_t count_ = 0;
  double centre_ = 0;
  double level_ = 0;
  double previous_ = 0;
  /// The last passage through the centre, in samples.
  double crossing_ = 0;
  /// 1 or -1; 0 until there is a signal.
  int side_ = 0;
};

}  // namespace camrail::timecode
