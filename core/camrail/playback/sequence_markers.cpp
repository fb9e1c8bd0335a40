#include <algorithm>
#include <cmath>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/playback/source.hpp"

namespace camrail {

void Source::gather_markers() {
  // A time that is typed can miss a measured one by a little.
  constexpr double kSlackS = 1e-7;
  for (std::size_t shot = 0; shot < shots_.size(); ++shot) {
    const Rail& rail = shots_[shot].rail.rail;
    if (rail.markers().empty()) continue;
    const Fit& fit = fits_[shot];
    const double lap_s = rail.duration_s();
    double lap = rail.closed() ? std::floor(fit.in_s / lap_s) : 0;
    do {
      const auto early = [&](const Marker& marker) {
        return lap * lap_s + marker.time_s < fit.in_s - kSlackS;
      };
      const std::span<const Marker> all = rail.markers();
      for (const Marker& marker :
           all.subspan(std::partition_point(all.begin(), all.end(), early) - all.begin())) {
        const double time_s = lap * lap_s + marker.time_s;
        if (time_s > fit.out_s + kSlackS || markers_.size() == kMaxSequenceMarkers) break;
        checkpoint(3 * sizeof(Marker) + 2 * marker.name.size());
        const double into_s = (std::clamp(time_s, fit.in_s, fit.out_s) - fit.in_s) / shots_[shot].rate;
        // Two shots that meet on a marker show it once.
        const bool repeated = !markers_.empty() && markers_.back().name == marker.name &&
                              std::abs(markers_.back().time_s - starts_s_[shot] - into_s) <= kSlackS;
        if (!repeated) markers_.push_back({marker.name, starts_s_[shot] + into_s, marker.distance_m});
      }
      ++lap;
    } while (rail.closed() && lap_s > 2 * kSlackS && lap * lap_s <= fit.out_s + kSlackS &&
             markers_.size() < kMaxSequenceMarkers);
    if (markers_.size() >= kMaxSequenceMarkers) break;
  }
  std::stable_sort(markers_.begin(), markers_.end(),
                   [](const Marker& a, const Marker& b) { return a.time_s < b.time_s; });
  markers_.shrink_to_fit();
}

}  // namespace camrail
