#pragma once

#include <map>
#include <optional>
#include <string>

#include "server/doors/osc/requests.hpp"

namespace camrail::osc {

/// What one desk has said at one address that counts at another, for each playback.
class DeskMemory {
 public:
  /// Learns from the request, and fills in what it lacks. Returns whether there is then anything to send.
  /// Throws `ApiError` if it has no room for another playback.
  bool apply(Request& request);

 private:
  struct Kept {
    std::optional<double> glide_s;
    double run_up_s = 0;
    v1::Vec3 look_at;
    std::optional<double> look_at_share;
    std::string chase_timecode;
  };

  /// Makes an entry if need be.
  Kept& keep(const std::string& playback);
  /// Makes none.
  const Kept& recall(const std::string& playback) const;
  void apply_to_nudge(Request& request);
  void apply_to_command(Request& request);

  std::map<std::string, Kept> kept_;
};

}  // namespace camrail::osc
