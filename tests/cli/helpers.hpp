#pragma once

#include <gmock/gmock.h>

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace camrail::test {

/// 10 m along X in 5 s.
inline constexpr const char* kDolly = R"({"points": [[0, 0, 2], [10, 0, 2]], "timing": {"duration_s": 5}})";

/// A closed, banked rail with a repeated point and roll keys.
inline constexpr const char* kLoop = R"({"closed": true, "timing": {"speed_mps": 6}, "points": [
    [0, 0, 2], {"position": [20, 10, 4], "roll_deg": 5}, [20, 10, 4], [40, -5, 3],
    {"position": [10, -20, 8], "roll_deg": -9}, [0, 0, 2]]})";

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

/// The numbers of a CSV text, by column name.
inline std::map<std::string, std::vector<double>> columns(const std::string& csv) {
  std::map<std::string, std::vector<double>> table;
  const std::vector<std::string> lines = split(csv, '\n');
  const std::vector<std::string> names = split(lines.at(0), ',');
  for (std::size_t row = 1; row < lines.size(); ++row) {
    const std::vector<std::string> cells = split(lines[row], ',');
    for (std::size_t i = 0; i < names.size(); ++i) table[names[i]].push_back(std::stod(cells.at(i)));
  }
  return table;
}

/// The standard output of a command that must succeed.
inline std::string output_of(const std::vector<std::string>& arguments) {
  const Outcome outcome = run_camrail(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

inline void expect_failure(const std::vector<std::string>& arguments, int status, const std::string& words) {
  const Outcome outcome = run_camrail(arguments);
  EXPECT_EQ(outcome.status, status) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::HasSubstr(words));
}

}  // namespace camrail::test
