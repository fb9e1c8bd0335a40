#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "server/inputs/timecode/wav_stream.hpp"

namespace camrail::timecode {
namespace {

using Bytes = std::vector<std::uint8_t>;

class Trickle final : public ByteSource {
 public:
  Trickle(Bytes bytes, std::ptrdiff_t step) : bytes_(std::move(bytes)), step_(step) {}

  bool read(Bytes& out, std::chrono::milliseconds /*timeout*/) override {
    const auto end = bytes_.begin() + std::min(step_, std::ssize(bytes_));
    out.assign(bytes_.begin(), end);
    bytes_.erase(bytes_.begin(), end);
    return !out.empty();
  }

 private:
  Bytes bytes_;
  std::ptrdiff_t step_;
};

std::vector<float> sine() {
  std::vector<float> samples(600);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = std::sin(static_cast<float>(i)) / 2;
  return samples;
}

/// In stereo, as libsndfile writes it.
Bytes wav_of(int format, int sample_rate = 44'100) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  SF_INFO info{0, sample_rate, 2, format, 0, 0};
  SNDFILE* sound = sf_open_fd(fileno(file.get()), SFM_WRITE, &info, SF_FALSE);
  sf_write_float(sound, sine().data(), std::ssize(sine()));
  sf_close(sound);
  Bytes bytes(20'000);
  EXPECT_EQ(std::fseek(file.get(), 0, SEEK_SET), 0);
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  return bytes;
}

std::vector<float> samples_of(const Bytes& bytes, std::ptrdiff_t step) {
  const auto stream = wav_stream(std::make_unique<Trickle>(bytes, step), "x.wav");
  std::vector<float> samples;
  for (Sound sound; stream->read(sound, {});)
    samples.insert(samples.end(), sound.samples.begin(), sound.samples.end());
  return samples;
}

TEST(WavStream, ReadsEveryUsualFormatHoweverItsBytesAreSplit) {
  for (const int container : {SF_FORMAT_WAV, SF_FORMAT_WAVEX, SF_FORMAT_RF64}) {
    for (const int encoding : {SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32,
                               SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE}) {
      for (const int step : {1, 7, 65'536}) {
        ASSERT_THAT(samples_of(wav_of(container | encoding), step),
                    testing::Pointwise(testing::FloatNear(0.01F), sine()))
            << container << " " << encoding << " " << step;
      }
    }
  }
}

TEST(WavStream, ReadsPastWhateverLengthTheHeaderGives) {
  for (const std::uint32_t length : {0U, 8U, 0x7FFFFFFFU, 0x80000000U, 0xFFFFFFFFU}) {
    Bytes bytes = wav_of(SF_FORMAT_WAV | SF_FORMAT_PCM_16);
    for (std::size_t i = 0; i < 4; ++i)
      bytes[4 + i] = bytes[40 + i] = static_cast<std::uint8_t>(length >> 8 * i);
    for (const int step : {1, 65'536})
      ASSERT_THAT(samples_of(bytes, step), testing::Pointwise(testing::FloatNear(1e-4F), sine())) << length;
  }
}

TEST(WavStream, SaysWhyItCannotReadAFile) {
  const auto expect_refusal = [](const Bytes& bytes, const char* words) {
    EXPECT_THAT([&] { samples_of(bytes, 100); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words)));
  };
  expect_refusal({}, "x.wav is empty");
  expect_refusal(Bytes(100, 'a'), "is not WAV audio");
  expect_refusal(wav_of(SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM), "is compressed");
  expect_refusal(wav_of(SF_FORMAT_WAV | SF_FORMAT_PCM_16, 100), "has 100 samples a second");
  Bytes cut = wav_of(SF_FORMAT_WAV | SF_FORMAT_PCM_16);
  cut.resize(30);
  expect_refusal(cut, "has a damaged WAV header");
}

}  // namespace
}  // namespace camrail::timecode
