#include "camrail/wire/small_file.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "camrail/wire/api_error.hpp"

namespace camrail {

std::string read_small_file(const std::filesystem::path& path) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 20U;
  std::string bytes(kMostBytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  const bool too_long = file.read(bytes.data(), std::ssize(bytes)).good();
  if (!file.eof()) {
    throw std::system_error(too_long ? EFBIG : errno, std::generic_category(),
                            "cannot read " + in_quotes(path.string()));
  }
  return bytes.substr(0, static_cast<std::size_t>(file.gcount()));
}

}  // namespace camrail
