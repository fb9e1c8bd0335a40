#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/inputs/timecode/mtc_decoder.hpp"

namespace camrail::timecode {
namespace {

using testing::ElementsAre;

/// At 25 frames a second.
constexpr std::int64_t kQuarterNs = 10'000'000;

class Mtc : public testing::Test {
 protected:
  void send(const std::vector<std::uint8_t>& bytes, std::int64_t late_ns = 0) {
    decoder_.add(bytes, now_ns_ + late_ns, expected_, frames_);
  }

  /// `label` is the four bytes, from the frames up.
  static std::uint8_t piece(const std::array<int, 4>& label, int index) {
    return static_cast<std::uint8_t>(index << 4 |
                                     (label[static_cast<std::size_t>(index / 2)] >> index % 2 * 4 & 15));
  }

  void roll(const std::array<int, 4>& label, const std::vector<int>& pieces = {0, 1, 2, 3, 4, 5, 6, 7}) {
    for (const int index : pieces) {
      send({0xF1, piece(label, index)});
      now_ns_ += kQuarterNs;
    }
  }

  std::vector<std::string> labels() const {
    std::vector<std::string> all;
    all.reserve(frames_.size());
    for (const SignalFrame& frame : frames_)
      all.push_back(frame.timecode.label(0) + (frame.stopped ? " stop" : ""));
    return all;
  }

  MtcDecoder decoder_;
  std::optional<FrameRate> expected_;
  std::vector<SignalFrame> frames_;
  std::int64_t now_ns_ = 0;
};

TEST_F(Mtc, GivesEachFrameWithTheTimeOfItsFirstQuarter) {
  roll({22, 59, 59, 0x20 | 23});
  roll({24, 59, 59, 0x20 | 23});
  roll({1, 0, 0, 0x20});
  EXPECT_THAT(labels(), ElementsAre("23:59:59:22", "23:59:59:23", "23:59:59:24", "00:00:00:00", "00:00:00:01",
                                    "00:00:00:02"));
  for (std::size_t i = 0; i < frames_.size(); ++i) {
    EXPECT_EQ(frames_[i].start_ns, static_cast<std::int64_t>(i) * 4 * kQuarterNs);
    EXPECT_NEAR(frames_[i].start_s - frames_[0].start_s, static_cast<double>(i) * 0.04, 1e-9);
  }
}

TEST_F(Mtc, SkipsDroppedLabels) {
  roll({29, 59, 0, 0x40 | 1});
  EXPECT_THAT(labels(), ElementsAre("01:00:59;29", "01:01:00;02"));
}

TEST_F(Mtc, TakesTheSlowRatesFromWhatIsExpected) {
  roll({0, 0, 0, 1});
  EXPECT_EQ(frames_.back().timecode.rate(), FrameRate::parse("24"));
  expected_ = FrameRate::parse("23.976");
  roll({2, 0, 0, 1});
  EXPECT_EQ(frames_.back().timecode.rate(), expected_);
  roll({4, 0, 0, 0x60 | 1});
  EXPECT_EQ(frames_.back().timecode.rate(), FrameRate::parse("30"));
}

TEST_F(Mtc, IsNotMisledByALateMessageOrOtherMidi) {
  for (int index = 0; index < 8; ++index) {
    send({0x90, 60, 100, 62, 100, 0xF0, 0x43, 1, 2, 3, 4, 5, 6, 7, 0xF7, 0xF1, 0xF8});
    send({0xFE, piece({10, 20, 30, 0x20 | 4}, index)}, index % 4 == 2 ? 0 : 3'000'000);
    now_ns_ += kQuarterNs;
  }
  ASSERT_THAT(labels(), ElementsAre("04:30:20:10", "04:30:20:11"));
  EXPECT_EQ(frames_[0].start_ns, 0);
}

TEST_F(Mtc, MakesNoLabelFromThePiecesOfTwo) {
  roll({0, 0, 0, 0x21}, {3, 4, 5, 6, 7});
  roll({2, 0, 0, 0x21}, {0, 1, 2, 4, 5, 6, 7});
  roll({4, 0, 0, 0x21}, {0, 1, 2, 3});
  now_ns_ += 100 * kQuarterNs;
  roll({0, 0, 0, 0x22}, {4, 5, 6, 7});
  roll({30, 0, 0, 0x21});
  EXPECT_THAT(labels(), ElementsAre());
}

TEST_F(Mtc, FollowsAJumpWithNoFrameInBetween) {
  roll({0, 0, 0, 0x21});
  roll({10, 5, 0, 0x22});
  EXPECT_THAT(labels(), ElementsAre("01:00:00:00", "01:00:00:01", "02:00:05:10", "02:00:05:11"));
}

TEST_F(Mtc, StandsAtAFullFrameAndInReverse) {
  send({0xF0, 0x7F, 0x7F, 1, 1, 0x61, 0xF8, 0x1E, 0x23, 0x14, 0xF7});
  roll({8, 0, 0, 0x21}, {7, 6, 5, 4, 3, 2, 1, 0});
  EXPECT_THAT(labels(), ElementsAre("01:30:35:20 stop", "01:00:00:08 stop"));
}

}  // namespace
}  // namespace camrail::timecode
