#pragma once

#include <cstdint>

#include "camrail/v1/frame.pb.h"
#include "server/cli/command.hpp"

namespace camrail::cli {

inline constexpr Option kRowFormat{"--format", "FORMAT", "csv (the default) or jsonl"};

/// Prints frames a line each, in the format of `kRowFormat`. Every number reads back exactly.
class FramePrinter {
 public:
  explicit FramePrinter(const Arguments& arguments);

  /// The first CSV row brings the header, so a refusal before it prints nothing. Every later frame must
  /// have the same optional parts. `missed_frames` is for a playback's frames.
  void print(const v1::Frame& frame, std::uint64_t missed_frames = 0);

 private:
  bool csv_;
  bool started_ = false;
};

}  // namespace camrail::cli
