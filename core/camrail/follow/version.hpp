#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "camrail/playback/source.hpp"

namespace camrail {

/// All that one version is baked from.
struct VersionParts {
  struct RailPart {
    std::string name;
    std::uint64_t revision = 0;
    bool held = false;
    /// The encoded `Rail`, unless another version has baked it.
    std::string bytes{};
    std::optional<Rail> baked{};
  };

  /// The encoded `Sequence`; unset for a rail.
  std::optional<std::string> sequence{};
  std::vector<RailPart> rails{};

  /// Throws `InvalidInput`, or what a checkpoint does.
  SourcePtr bake(std::uint64_t revision) const;
};

/// Exactly what some legs play, and how far a follower has got with it.
struct HeldVersion {
  enum class Stage { kWanted, kFetched, kBaking, kDone };

  /// Revision numbers mean nothing to another run of the daemon, whose data may differ.
  std::uint64_t clock_id = 0;
  std::string name;
  /// The encoded `SourceVersion`, and its revision.
  std::string version;
  std::uint64_t revision = 0;

  Stage stage = Stage::kWanted;
  /// While it is fetched.
  VersionParts parts{};
  /// Once it is done, one of these is set.
  SourcePtr source{};
  std::string problem{};

  void give_up(const std::string& cause);
};

using HeldVersionPtr = std::shared_ptr<HeldVersion>;

}  // namespace camrail
