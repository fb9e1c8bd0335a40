#include <gtest/gtest.h>
#include <ltc.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "server/inputs/timecode/ltc_rate.hpp"

namespace camrail::timecode {
namespace {

struct Kind {
  const char* rate;
  const char* start;
};

// Each crosses a minute, or midnight.
constexpr std::array<Kind, 6> kKinds{{{"23.976", "01:00:59:01"},
                                      {"24", "23:59:59:00"},
                                      {"25", "10:09:59:03"},
                                      {"29.97", "01:00:59:00"},
                                      {"29.97", "01:00:59;05"},
                                      {"30", "12:34:59:10"}}};

Timecode labels_of(const Kind& kind) { return Timecode(*FrameRate::parse(kind.rate), kind.start); }

/// LTC from libltc's encoder, from -1 to 1, and where each frame starts.
struct Tape {
  int sample_rate = 48'000;
  std::vector<float> samples{};
  std::vector<double> starts_s{};

  void record(const Timecode& labels, int frames, double speed = 1) {
    const double fps = speed / labels.rate().time_s(1);
    LTCEncoder* encoder = ltc_encoder_create(sample_rate, fps, LTC_TV_525_60, 0);
    ltc_encoder_set_volume(encoder, 0);
    for (int i = 0; i < frames; ++i) {
      const std::string text = labels.label(i);
      const auto field = [&](std::size_t at) {
        return static_cast<unsigned char>(std::stoi(text.substr(at, 2)));
      };
      SMPTETimecode time{"+0000", 0, 1, 1, field(0), field(3), field(6), field(9)};
      LTCFrame word;
      ltc_frame_reset(&word);
      word.dfbit = labels.drops_frames() ? 1 : 0;
      ltc_time_to_frame(&word, &time, LTC_TV_525_60, 0);
      ltc_encoder_set_frame(encoder, &word);
      ltc_encoder_encode_frame(encoder);
      starts_s.push_back(static_cast<double>(samples.size()) / sample_rate);
      ltcsnd_sample_t* bytes = nullptr;
      const int count = ltc_encoder_get_bufferptr(encoder, &bytes, 1);
      for (int at = 0; at < count; ++at) samples.push_back(static_cast<float>(bytes[at] - 128) / 127);
    }
    ltc_encoder_free(encoder);
  }

  void pause(double seconds) {
    samples.resize(samples.size() + static_cast<std::size_t>(seconds * sample_rate));
  }

  void spoil(float gain, float offset, float noise) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    for (float& sample : samples) sample = sample * gain + offset + noise * normal(random);
  }

  std::vector<SignalFrame> play(std::optional<FrameRate> expected = std::nullopt) const {
    LtcDecoder decoder(sample_rate);
    LtcRate rate(sample_rate);
    std::vector<SignalFrame> frames;
    for (const float sample : samples) {
      if (const auto word = decoder.add(sample)) rate.add(*word, expected, frames);
    }
    return frames;
  }
};

/// Every frame but the first and the last, with the right rate and within `tolerance_s`; three of them by the
/// end of frame `known_by`.
void expect_all(const Tape& tape, const Timecode& labels, std::size_t known_by = 4,
                double tolerance_s = 1e-4) {
  std::vector<SignalFrame> frames = tape.play();
  // The first has no edge before it, and may be misread.
  std::erase_if(frames, [&](const auto& frame) { return frame.start_s < tape.starts_s[1] - 0.01; });
  ASSERT_EQ(frames.size(), tape.starts_s.size() - 2);
  EXPECT_LT(frames[2].known_s, tape.starts_s[known_by] + 1e-3);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    ASSERT_EQ(frames[i].timecode.label(0), labels.label(static_cast<std::int64_t>(i) + 1));
    ASSERT_EQ(frames[i].timecode.rate(), labels.rate()) << i;
    ASSERT_NEAR(frames[i].start_s, tape.starts_s[i + 1], tolerance_s) << i;
    ASSERT_FALSE(frames[i].stopped);
  }
}

TEST(Ltc, ReadsEveryRateThroughNoiseLowLevelInversionAndOffset) {
  struct Fault {
    float gain, offset, noise;
  };
  for (const Kind& kind : kKinds) {
    Tape clean;
    clean.record(labels_of(kind), 60);
    // The noise is 10 dB below the signal.
    for (const Fault& fault : {Fault{0.5F, 0, 0}, Fault{-0.5F, 0, 0}, Fault{0.01F, 0, 0},
                               Fault{0.3F, 0, 0.095F}, Fault{-0.01F, 0.3F, 0.00316F}}) {
      SCOPED_TRACE(testing::Message()
                   << kind.rate << " " << kind.start << " gain " << fault.gain << " noise " << fault.noise);
      Tape tape = clean;
      tape.spoil(fault.gain, fault.offset, fault.noise);
      expect_all(tape, labels_of(kind));
    }
  }
}

TEST(Ltc, ReadsEveryUsualSampleRate) {
  for (const int sample_rate : {16'000, 22'050, 32'000, 44'100, 96'000, 192'000}) {
    for (const Kind& kind : kKinds) {
      SCOPED_TRACE(testing::Message() << kind.rate << " " << kind.start << " at " << sample_rate);
      Tape tape{sample_rate};
      tape.record(labels_of(kind), 20);
      expect_all(tape, labels_of(kind), sample_rate < 44'100 ? 10 : 4);
    }
  }
}

TEST(Ltc, StartsAtOnceAfterHissOrATone) {
  for (const double tone_hz : {0.0, 50.0, 1000.0, 15'000.0}) {
    SCOPED_TRACE(tone_hz);
    Tape tape;
    tape.pause(0.5);
    for (std::size_t i = 0; i < tape.samples.size(); ++i)
      tape.samples[i] =
          static_cast<float>(std::sin(2 * std::numbers::pi * tone_hz * static_cast<double>(i) / 48e3));
    tape.record(labels_of(kKinds[2]), 10);
    tape.spoil(0.2F, 0, 0.002F);
    expect_all(tape, labels_of(kKinds[2]));
  }
}

TEST(Ltc, FindsNothingInNoise) {
  Tape tape;
  tape.pause(20);
  tape.spoil(0, 0, 0.2F);
  EXPECT_TRUE(tape.play(FrameRate::parse("25")).empty());
}

TEST(Ltc, OutlivesSamplesThatAreNotNumbers) {
  Tape tape;
  tape.samples = {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity(), 1e38F};
  tape.pause(0.1);
  tape.record(labels_of(kKinds[2]), 10);
  expect_all(tape, labels_of(kKinds[2]));
}

TEST(Ltc, TakesTheExpectedRateWhereItFitsAndDoesNotWait) {
  Tape tape;
  tape.record(labels_of(kKinds[5]), 10);
  const SignalFrame first = tape.play(FrameRate::parse("59.94")).at(0);
  EXPECT_EQ(first.timecode.rate(), FrameRate::parse("29.97"));
  EXPECT_LT(first.known_s, tape.starts_s[2] + 1e-3);
  EXPECT_EQ(tape.play(FrameRate::parse("23.976")).at(0).timecode.rate(), FrameRate::parse("30"));
}

TEST(Ltc, CountsTheLabelsOfASignalThatIsOffSpeed) {
  Tape tape;
  tape.record(labels_of(kKinds[2]), 40, 0.96);
  EXPECT_EQ(tape.play().back().timecode, Timecode(*FrameRate::parse("25"), labels_of(kKinds[2]).label(38)));
}

TEST(Ltc, StandsAtEachLabelInReverse) {
  const Timecode labels = labels_of(kKinds[2]);
  Tape tape;
  tape.record(labels, 40);
  std::ranges::reverse(tape.samples);
  const std::vector<SignalFrame> frames = tape.play();
  ASSERT_GE(frames.size(), 36U);
  std::int64_t expected = labels.frame(frames[0].timecode.label(0));
  for (const SignalFrame& frame : frames) {
    EXPECT_TRUE(frame.stopped);
    EXPECT_EQ(frame.timecode.label(0), labels.label(expected--));
  }
}

}  // namespace
}  // namespace camrail::timecode
