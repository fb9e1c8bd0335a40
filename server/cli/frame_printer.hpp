#pragma once

#include "camrail/cli/command.hpp"
#include "camrail/v1/frame.pb.h"

namespace camrail::cli {

inline constexpr Option kRowFormat{"--format", "FORMAT", "csv (the default) or jsonl"};

/// Prints frames a line each, in the format of `kRowFormat`. Every number reads back exactly.
class FramePrinter {
 public:
  explicit FramePrinter(const Arguments& arguments);

  /// The first CSV row brings the header, so a refusal before it prints nothing.
  void print(const v1::Frame& frame);

 private:
  bool csv_;
  bool started_ = false;
};

}  // namespace camrail::cli
