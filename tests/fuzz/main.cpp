// libFuzzer's entry points. It ignores arguments that start with "--", so these are ours:
//   --target=NAME    what to fuzz; without it, the names are printed
//   --seeds=FOLDER   where to write that target's seeds first

#include <fmt/format.h>
#include <google/protobuf/stubs/logging.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>

#include "tests/fuzz/target.hpp"

namespace {

camrail::fuzz::Target chosen;

std::string value_of(std::string_view option, std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(option)) return std::string(argument.substr(option.size()));
  }
  return {};
}

void write_seeds(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const std::string& seed : chosen.seeds())
    std::ofstream(folder / fmt::format("seed-{}", ++number), std::ios::binary) << seed;
}

}  // namespace

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerInitialize(const int* count, char*** words) {
  const std::span arguments(*words, *count);
  const std::string name = value_of("--target=", arguments);
  for (const auto& target : camrail::fuzz::all_targets()) {
    if (name.empty()) fmt::print("{}\n", target.name);
    if (target.name == name) chosen = target;
  }
  if (name.empty()) std::exit(0);
  if (!chosen.run) {
    fmt::print(stderr, "there is no target named {:?}; without --target, this lists them\n", name);
    std::exit(2);
  }
  // As in the daemon: it would write a line for each message with bad text.
  google::protobuf::SetLogHandler(nullptr);
  if (const std::string folder = value_of("--seeds=", arguments); !folder.empty()) write_seeds(folder);
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen.run({reinterpret_cast<const char*>(data), size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  camrail::fuzz::Random random(seed);
  if (!chosen.mutate || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  auto* const text = reinterpret_cast<char*>(data);
  std::string input(text, size);
  chosen.mutate(input, random);
  return input.copy(text, max_size);
}

}  // extern "C"
