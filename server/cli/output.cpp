#include "server/cli/output.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace camrail::cli {
namespace {

[[noreturn]] void fail_to_write() {
  throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void print_line(std::string_view line) {
  print(line);
  print("\n");
}

void flush_output() {
  if (std::fflush(stdout) != 0) fail_to_write();
}

void report(std::string_view message) {
  std::fputs(fmt::format("camrail: {}\n", printable(message)).c_str(), stderr);
}

std::string printable(std::string_view text) {
  // fmt's escaping, less its quotes and what it does to quotes and backslashes.
  const std::string escaped = fmt::format("{:?}", text);
  std::string plain;
  for (std::size_t i = 1; i + 1 < escaped.size(); ++i) {
    if (escaped[i] == '\\' && (escaped[i + 1] == '"' || escaped[i + 1] == '\\')) ++i;
    plain += escaped[i];
  }
  return plain;
}

}  // namespace camrail::cli
