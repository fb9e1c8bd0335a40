#pragma once

#include <cstdint>
#include <optional>

namespace camrail {

/// Measures how one camera's packets arrive, in constant memory.
class LineMeter {
 public:
  struct Reading {
    std::uint64_t packets = 0;
    /// These three are 0 until two packets have come.
    double rate_hz = 0;
    /// The standard deviation of the time from a packet to the next, except across a known loss.
    double jitter_s = 0;
    double longest_gap_s = 0;
    /// Only where packets are numbered.
    std::optional<std::uint64_t> lost{};
    /// Those that came twice, or after a later one.
    std::uint64_t out_of_order = 0;
  };

  /// Arrivals do not decrease.
  void add(std::int64_t arrival_ns, std::optional<std::uint16_t> sequence);

  Reading read() const;

  /// Counts from 0 again, but still measures the next packet against the last.
  void restart() { counts_ = {}; }

 private:
  struct Counts {
    std::uint64_t packets = 0;
    std::uint64_t lost = 0;
    std::uint64_t out_of_order = 0;
    double gaps = 0;
    double total_gap_s = 0;
    double longest_gap_s = 0;
    // Welford's running variance.
    double steps = 0;
    double mean_step_s = 0;
    double squares_s2 = 0;
  };

  /// Whether it is the number that was due.
  bool follow(std::uint16_t sequence);

  Counts counts_;
  std::optional<std::int64_t> last_ns_;
  std::optional<std::uint16_t> newest_;
  /// Bit n: the packet n before the newest is counted as lost.
  std::uint64_t missing_ = 0;
};

}  // namespace camrail
