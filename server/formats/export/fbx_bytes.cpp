#include "server/formats/export/fbx_bytes.hpp"

#include <cstring>
#include <utility>

namespace camrail {
namespace {

using std::string_view_literals::operator""sv;

// Autodesk's reader takes an id, a time and a footer only if they belong together, as these three do.
constexpr auto kFileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"sv;
constexpr auto kCreationTime = "1970-01-01 10:00:00:000"sv;
constexpr auto kFooterId = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"sv;
constexpr auto kLastBytes = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b"sv;

}  // namespace

FbxBytes::FbxBytes() : bytes_("Kaydara FBX Binary  \0\x1a\0"sv) { raw(kVersion); }

void FbxBytes::add(std::int32_t number) {
  bytes_ += 'I';
  raw(number);
}

void FbxBytes::add(std::int64_t number) {
  bytes_ += 'L';
  raw(number);
}

void FbxBytes::add(double number) {
  bytes_ += 'D';
  raw(number);
}

void FbxBytes::add(std::string_view text) {
  bytes_ += 'S';
  raw(static_cast<std::uint32_t>(text.size()));
  bytes_ += text;
}

void FbxBytes::patch(std::size_t at, std::size_t value) {
  const auto narrow = static_cast<std::uint32_t>(value);
  std::memcpy(&bytes_[at], &narrow, sizeof narrow);
}

void FbxBytes::end_children() { bytes_.append(3 * sizeof(std::uint32_t) + 1, '\0'); }

void FbxBytes::identify() {
  leaf("FileId", kFileId);
  // It is raw bytes, which are laid out as a string is.
  bytes_[bytes_.size() - kFileId.size() - sizeof(std::uint32_t) - 1] = 'R';
  leaf("CreationTime", kCreationTime);
}

std::string FbxBytes::finish() && {
  constexpr std::size_t kAlignment = 16;
  constexpr std::size_t kZeros = 120;
  end_children();
  bytes_.append(kFooterId).append(4, '\0');
  bytes_.append(kAlignment - bytes_.size() % kAlignment, '\0');
  raw(kVersion);
  bytes_.append(kZeros, '\0').append(kLastBytes);
  return std::move(bytes_);
}

}  // namespace camrail
