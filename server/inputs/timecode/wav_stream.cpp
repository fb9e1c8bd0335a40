#include "server/inputs/timecode/wav_stream.hpp"

#include <fmt/core.h>
#include <sndfile.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace camrail::timecode {
namespace {

constexpr std::size_t kLongestHeader = std::size_t{4} << 20;

/// Bytes in memory as a file, for libsndfile. Its own reading of a pipe blocks, and stops at the header's
/// length.
class MemoryFile {
 public:
  /// `info` is as for `sf_open`.
  MemoryFile(const std::vector<std::uint8_t>& bytes, SF_INFO& info) : bytes_(bytes) {
    SF_VIRTUAL_IO calls{[](void* self) { return of(self).size(); },
                        [](sf_count_t offset, int from, void* self) { return of(self).seek(offset, from); },
                        [](void* out, sf_count_t count, void* self) { return of(self).read(out, count); },
                        nullptr, [](void* self) { return of(self).at_; }};
    file_ = sf_open_virtual(&calls, SFM_READ, &info, this);
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() {
    if (file_ != nullptr) sf_close(file_);
  }

  /// Null if it could not be opened.
  SNDFILE* get() const noexcept { return file_; }
  sf_count_t offset() const noexcept { return at_; }

 private:
  static MemoryFile& of(void* self) { return *static_cast<MemoryFile*>(self); }
  sf_count_t size() const { return static_cast<sf_count_t>(bytes_.size()); }

  sf_count_t seek(sf_count_t offset, int from) {
    const sf_count_t base = from == SEEK_CUR ? at_ : (from == SEEK_END ? size() : 0);
    at_ = base + std::clamp(offset, -base, size() - base);
    return at_;
  }

  sf_count_t read(void* out, sf_count_t count) {
    count = std::clamp<sf_count_t>(count, 0, size() - at_);
    std::copy_n(bytes_.begin() + at_, count, static_cast<std::uint8_t*>(out));
    at_ += count;
    return count;
  }

  const std::vector<std::uint8_t>& bytes_;
  sf_count_t at_ = 0;
  SNDFILE* file_ = nullptr;
};

/// 0 for an encoding that packs samples into blocks.
std::size_t sample_bytes(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW:
      return 1;
    case SF_FORMAT_PCM_16:
      return 2;
    case SF_FORMAT_PCM_24:
      return 3;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_FLOAT:
      return 4;
    case SF_FORMAT_DOUBLE:
      return 8;
    default:
      return 0;
  }
}

class WavStream final : public SoundSource {
 public:
  WavStream(std::unique_ptr<ByteSource> source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {}

  bool read(Sound& sound, std::chrono::milliseconds timeout) override {
    sound.samples.clear();
    const bool more = source_->read(fresh_, timeout);
    if (more && fresh_.empty()) return true;
    bytes_.insert(bytes_.end(), fresh_.begin(), fresh_.end());
    if (frame_bytes_ == 0) read_header(more);
    if (frame_bytes_ != 0 && bytes_.size() >= frame_bytes_) convert(sound);
    return more;
  }

 private:
  [[noreturn]] void refuse(std::string_view fault) const {
    throw std::runtime_error(fmt::format(
        "{} {}; give a WAV file of PCM, or convert it: ffmpeg -i FILE -f wav - | camrail timecode --ltc -",
        name_, fault));
  }

  void read_header(bool more) {
    constexpr std::size_t kShortestHeader = 44;
    if (more && bytes_.size() <= kShortestHeader) return;
    if (bytes_.empty()) refuse("is empty");
    const auto starts = [&](const char* mark) { return std::memcmp(bytes_.data(), mark, 4) == 0; };
    if (bytes_.size() < 4 || (!starts("RIFF") && !starts("RF64"))) refuse("is not WAV audio");
    SF_INFO info{};
    const MemoryFile header(bytes_, info);
    if (header.get() != nullptr && sample_bytes(info.format) == 0) refuse("is compressed");
    // With no sample after it, the header may be cut short within its last field.
    if (header.get() == nullptr || header.offset() == static_cast<sf_count_t>(bytes_.size())) {
      if (more && bytes_.size() < kLongestHeader) return;
      refuse(header.get() == nullptr ? "has a damaged WAV header" : "has no sound in it");
    }
    if (info.samplerate < 8000 || info.samplerate > 768'000)
      refuse(fmt::format("has {} samples a second, not 8000 to 768000", info.samplerate));
    raw_.samplerate = info.samplerate;
    raw_.channels = info.channels;
    raw_.format = SF_FORMAT_RAW | SF_ENDIAN_LITTLE | (info.format & SF_FORMAT_SUBMASK);
    frame_bytes_ = sample_bytes(info.format) * static_cast<std::size_t>(info.channels);
    // An open file stands at its first sample.
    bytes_.erase(bytes_.begin(), bytes_.begin() + header.offset());
  }

  void convert(Sound& sound) {
    const std::size_t frames = bytes_.size() / frame_bytes_;
    sound.sample_rate = raw_.samplerate;
    sound.channels = raw_.channels;
    sound.samples.resize(frames * static_cast<std::size_t>(raw_.channels));
    SF_INFO info = raw_;
    const MemoryFile raw(bytes_, info);
    if (raw.get() == nullptr) refuse("has samples that cannot be read");
    sf_readf_float(raw.get(), sound.samples.data(), static_cast<sf_count_t>(frames));
    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(frames * frame_bytes_));
  }

  std::unique_ptr<ByteSource> source_;
  std::string name_;
  std::vector<std::uint8_t> fresh_;
  /// The header so far, and later what is left of a sample.
  std::vector<std::uint8_t> bytes_;
  SF_INFO raw_{};
  /// 0 until the header has been read.
  std::size_t frame_bytes_ = 0;
};

}  // namespace

std::unique_ptr<SoundSource> wav_stream(std::unique_ptr<ByteSource> bytes, std::string name) {
  return std::make_unique<WavStream>(std::move(bytes), std::move(name));
}

}  // namespace camrail::timecode
