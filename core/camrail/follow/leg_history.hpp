#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "camrail/document/fields.hpp"
#include "camrail/follow/version.hpp"
#include "camrail/playback/leg.hpp"

namespace camrail {

/// No sum or difference of two times up to this overflows, even with an offset.
inline constexpr std::int64_t kLatestServerNs = 8'000'000'000'000'000'000;

/// A follower's legs, spliced from the states that it is sent. Not thread-safe.
class LegHistory {
 public:
  using Versions = std::vector<HeldVersionPtr>;

  /// The state's legs replace those from the first one's start on. Legs that ended long ago are dropped.
  /// Throws `Refusal` at a state that no daemon would send.
  void splice(const Fields& state, std::uint64_t clock_id);

  /// The last playable leg that has started, and whether it is the one in force.
  struct Found {
    std::optional<Leg> leg{};
    bool in_force = false;
  };
  Found find(std::int64_t server_ns) const;

  /// Of the legs from `server_ns` on: empty if all are playable; otherwise why one never will be, or ""
  /// if it is only a matter of loading.
  std::optional<std::string> obstacle(std::int64_t server_ns) const;

  /// The newest at that stage, as the oldest may be over before it is baked; or null.
  HeldVersionPtr newest(HeldVersion::Stage stage) const;

  /// Each once, oldest first.
  const Versions& versions() const noexcept { return versions_; }

 private:
  struct Entry {
    /// Its `source` is null.
    Leg leg{};
    /// Null if the leg is not understood, for the reason in `problem`.
    HeldVersionPtr version{};
    std::string problem{};

    bool playable() const noexcept { return version && version->source; }
  };

  HeldVersionPtr hold(HeldVersion wanted);
  static Entry read(const Fields& leg, const Versions& versions);
  std::size_t index_at(std::int64_t server_ns) const noexcept;
  void forget_before(std::int64_t server_ns);

  std::vector<Entry> entries_;
  Versions versions_;
};

}  // namespace camrail
