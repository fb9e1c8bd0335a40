#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "camrail/document/framing.hpp"
#include "camrail/follow/follower_core.hpp"

/// The inside of the C API's follower.
struct camrail_follower {
  explicit camrail_follower(camrail::FollowSettings settings) : core(std::move(settings)) {}

  camrail::FollowerCore core;
  bool open = false;
  /// Why the connection must end.
  std::optional<camrail::Fault> fault;
  /// On a stream only.
  std::optional<camrail::FrameReader> reader;
  std::string outgoing;
  /// Whatever runs the connection, if the caller does not. It ends first.
  std::shared_ptr<void> driver;
};
