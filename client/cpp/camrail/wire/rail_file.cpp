#include "camrail/wire/rail_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "camrail/document/bundle.hpp"
#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {
namespace {

template <typename Message>
Message parsed(const EncodedFile& file) {
  Message message;
  message.ParseFromString(file.bytes);
  return message;
}

SourceFile parse_source(std::string_view text, const Limits& limits) {
  const EncodedFile file = read_file_text(text, limits);
  if (file.type == &schema::Rail::kTable) return parsed<v1::Rail>(file);
  if (file.type == &schema::Sequence::kTable) return parsed<v1::Sequence>(file);
  auto bundle = parsed<v1::Bundle>(file);
  check_bundle(Fields(file.bytes));
  if (bundle.has_sequence()) return bundle;
  return std::move(*bundle.mutable_rails(0)->mutable_rail());
}

void name_by_default(auto& source, const std::filesystem::path& path) {
  if (source.name().empty()) source.set_name(name_from_stem(path.stem().string()));
}

void name_by_default(v1::Bundle& bundle, const std::filesystem::path& path) {
  name_by_default(*bundle.mutable_sequence(), path);
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path, std::size_t limit) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 65536> block{};
  while (file && text.size() <= limit) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (!file && !file.eof()) throw InvalidInput("", std::generic_category().message(errno));
  return text;
}

SourceFile read_source_file(const std::filesystem::path& path, const Limits& limits) {
  return read_source({path}, limits);
}

SourceFile read_source(const InputFile& input, const Limits& limits) {
  SourceFile file =
      blaming_file(input.path, [&] { return parse_source(input.read(limits.json_bytes), limits); });
  std::visit([&](auto& source) { name_by_default(source, input.path); }, file);
  return file;
}

ApiError in_file(const std::filesystem::path& path, const std::exception& failure) {
  v1::Error error = to_error(failure);
  error.set_message(fmt::format("{:?}: {}", path.string(), error.message()));
  return ApiError(std::move(error));
}

}  // namespace camrail
