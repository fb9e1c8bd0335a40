// The text that MRMC's Flair exports: two lines of settings above a table of the camera and its target.

#include <map>

#include "camrail/wire/api_error.hpp"
#include "server/formats/import/frame_grid.hpp"
#include "server/formats/import/reading.hpp"
#include "server/formats/import/text.hpp"
#include "server/formats/import/units.hpp"

namespace camrail::importing {
namespace {

/// Its other columns, such as the lens's, are in a motor's units.
std::string column_for(const std::string& word, std::vector<std::string>& left_out) {
  static const std::map<std::string, std::string> names{
      {"frame", "frame"}, {"roll", "roll"},   {"xv", "x"},        {"yv", "y"},
      {"zv", "z"},        {"xt", "target_x"}, {"yt", "target_y"}, {"zt", "target_z"}};
  if (names.contains(word)) return names.at(word);
  left_out.push_back(word);
  return "-";
}

void take_setting(const std::string& word, std::string_view next, Reading& reading) {
  ImportOptions& options = reading.options;
  if (word == "speed" && !reading.rate) reading.rate = rate_near(parse_number(next).value_or(0));
  if (word.starts_with("in_") && !options.unit_m) {
    options.unit_m = length_unit_m(word.substr(3));
    if (!options.unit_m) refuse("the unit {} is unknown; give --file-unit", in_quotes(word));
  }
  if (word.ends_with("_coords") && word != "mrmc_coords" && options.space == nullptr) {
    if (word != "maya_coords") refuse("the axes {} are unknown; give --file-space", in_quotes(word));
    options.space = &space_named("gltf");
  }
}

}  // namespace

void read_flair(std::string_view text, Reading& reading) {
  constexpr std::size_t kMostHeadLines = 50;
  Lines lines(text);
  for (auto line = lines.next(); line && lines.number() <= kMostHeadLines; line = lines.next()) {
    const std::string lower = lower_case(*line);
    const std::vector<std::string_view> words = words_of(lower);
    if (!is_listed("xv", lower)) {
      for (std::size_t i = 0; i < words.size(); ++i)
        take_setting(std::string(words[i]), i + 1 < words.size() ? words[i + 1] : "", reading);
      continue;
    }
    std::vector<std::string> left_out;
    if (reading.options.columns.empty()) {
      for (const std::string_view word : words)
        reading.options.columns.push_back(column_for(std::string(word), left_out));
    }
    if (!left_out.empty()) reading.note("left out the columns {}", list_names(left_out));
    reading.spec.bank.gain = 0;
    // Empty lines in place of the head keep the rows' line numbers.
    return read_csv(std::string(lines.number() - 1, '\n').append(line->end(), text.end()), reading);
  }
  refuse("there are no columns XV, YV and ZV; in Flair, export the move as Cartesians");
}

}  // namespace camrail::importing
