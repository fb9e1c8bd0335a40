#include "server/cli/lens_options.hpp"

#include <cmath>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "server/formats/import/text.hpp"
#include "server/formats/tracking/freed.hpp"
#include "server/formats/tracking/lens_map.hpp"

namespace camrail::cli {
namespace {

std::vector<std::pair<double, std::uint32_t>> pairs(const Arguments& arguments, const Option& option) {
  std::vector<std::pair<double, std::uint32_t>> points;
  for (const std::string_view word : arguments.words(option)) {
    const std::size_t equals = word.find('=');
    const auto value = importing::parse_number(importing::trimmed(word.substr(0, equals)));
    const auto count = importing::parse_number(importing::trimmed(word.substr(equals + 1)));
    if (equals == std::string_view::npos || !value || !count || *count < 0 || *count > kMostFreedCount ||
        *count != std::floor(*count)) {
      arguments.refuse(option, "pairs such as 24=0,70=65535, with whole counts from 0 to 16777215");
    }
    points.emplace_back(*value, static_cast<std::uint32_t>(*count));
  }
  return points;
}

}  // namespace

void read_lens_maps(const Arguments& arguments, v1::Output& output) {
  for (const auto& [focal_length_mm, count] : pairs(arguments, kZoom)) {
    v1::ZoomPoint& point = *output.add_zoom();
    point.set_focal_length_mm(focal_length_mm);
    point.set_count(count);
  }
  for (const auto& [focus_distance_m, count] : pairs(arguments, kFocus)) {
    v1::FocusPoint& point = *output.add_focus();
    point.set_focus_distance_m(focus_distance_m);
    point.set_count(count);
  }
  try {
    LensMap::zoom_of(output);
    LensMap::focus_of(output);
  } catch (const InvalidInput& failure) {
    // The message starts with the field, which has the option's name.
    throw UsageError(std::string("--") + failure.what());
  }
}

}  // namespace camrail::cli
