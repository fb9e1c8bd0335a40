#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "camrail/playback/leg.hpp"
#include "camrail/v1/playback.pb.h"

namespace camrail {

/// Exactly what some legs play, and how far a follower has got with it.
struct HeldVersion {
  /// Revision numbers mean nothing to another run of the daemon, whose data may differ.
  std::uint64_t clock_id = 0;
  std::string name;
  v1::SourceVersion version;
  /// Loading ends by setting one of these.
  SourcePtr source{};
  std::string problem{};

  bool loading() const noexcept { return !source && problem.empty(); }
};

/// A follower's legs, spliced from the states that it is sent. Private to `Follower`; not thread-safe.
class LegHistory {
 public:
  using Versions = std::vector<std::shared_ptr<HeldVersion>>;

  /// The state's legs replace those from the first one's start on. Legs that ended long ago are dropped.
  void splice(const v1::PlaybackState& state, std::uint64_t clock_id);

  /// The last playable leg that has started, and whether it is the one in force.
  struct Found {
    std::optional<Leg> leg{};
    bool in_force = false;
  };
  Found find(std::int64_t server_ns) const;

  /// Of the legs from `server_ns` on: empty if all are playable; otherwise why one never will be, or ""
  /// if it is only a matter of loading.
  std::optional<std::string> obstacle(std::int64_t server_ns) const;

  /// Each once, oldest first.
  const Versions& versions() const noexcept { return versions_; }

 private:
  struct Entry {
    /// Its `source` is null.
    Leg leg{};
    /// Null if the leg is not understood, for the reason in `problem`.
    std::shared_ptr<HeldVersion> version{};
    std::string problem{};

    bool playable() const noexcept { return version && version->source; }
  };

  std::shared_ptr<HeldVersion> hold(HeldVersion wanted);
  static Entry read(const v1::Leg& leg, const Versions& versions);
  std::size_t index_at(std::int64_t server_ns) const noexcept;
  void forget_before(std::int64_t server_ns);

  std::vector<Entry> entries_;
  Versions versions_;
};

}  // namespace camrail
