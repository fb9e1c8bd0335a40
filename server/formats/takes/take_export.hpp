#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "camrail/document/limits.hpp"
#include "camrail/v1/takes.pb.h"
#include "server/formats/export/export.hpp"

namespace camrail {

/// The format that gives a take as a rail file.
inline constexpr std::string_view kRailFileFormat = "json";

struct ExportedTake {
  std::int64_t frames = 0;
  std::vector<std::string> warnings{};
  /// As for `ExportPlan`.
  std::string reminder{};
};

using ReadTakePage = std::function<v1::ReadTakeResponse(const v1::ReadTakeRequest&)>;

/// Writes a take's frames, which start at their own timecode unless the options give one. Throws
/// `InvalidInput` as `plan_export` does, or what `read` throws.
ExportedTake write_take(const std::string& playback, std::uint64_t number, const ReadTakePage& read,
                        ExportOptions options, const Limits& limits, std::ostream& out);

}  // namespace camrail
