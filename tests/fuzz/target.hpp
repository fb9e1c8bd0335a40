#pragma once

#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace camrail::fuzz {

using Random = std::minstd_rand;

/// One way in for a stranger's bytes.
struct Target {
  std::string name;
  /// Whether the input was accepted whole. Any exception is a finding.
  std::function<bool(std::string_view input)> run;
  /// Inputs to start from, all of which `run` accepts.
  std::function<std::vector<std::string>()> seeds;
  /// A change that keeps the format's structure, which libFuzzer's own rarely do. May be null.
  std::function<void(std::string& input, Random& random)> mutate;
};

std::vector<Target> session_targets();
std::vector<Target> file_targets();
std::vector<Target> datagram_targets();
std::vector<Target> runtime_targets();
std::vector<Target> timecode_targets();

inline std::vector<Target> all_targets() {
  std::vector<Target> all;
  for (const auto& group :
       {session_targets(), file_targets(), datagram_targets(), runtime_targets(), timecode_targets()})
    all.insert(all.end(), group.begin(), group.end());
  return all;
}

}  // namespace camrail::fuzz
