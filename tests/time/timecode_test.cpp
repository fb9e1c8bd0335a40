#include "camrail/time/timecode.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <tuple>
#include <vector>

namespace camrail {
namespace {

Timecode timecode(const char* rate, const char* start = "") {
  return Timecode(*FrameRate::parse(rate), start);
}

TEST(Timecode, MatchesTheDropFrameVectors) {
  const std::vector<std::tuple<const char*, std::int64_t, const char*>> vectors{
      {"29.97", 1799, "00:00:59;29"},  {"29.97", 1800, "00:01:00;02"},   {"29.97", 17981, "00:09:59;29"},
      {"29.97", 17982, "00:10:00;00"}, {"29.97", 107892, "01:00:00;00"}, {"29.97", 2589407, "23:59:59;29"},
      {"59.94", 3599, "00:00:59;59"},  {"59.94", 3600, "00:01:00;04"},   {"59.94", 35963, "00:09:59;59"},
      {"59.94", 35964, "00:10:00;00"}, {"59.94", 215784, "01:00:00;00"}, {"59.94", 5178815, "23:59:59;59"}};
  for (const auto& [rate, frame, label] : vectors) {
    const Timecode drop = timecode(rate, "00:00:00;00");
    EXPECT_EQ(drop.label(frame), label);
    // The day's last label is the nearer way round, just before frame 0.
    EXPECT_EQ(drop.frame(label), frame > 1'000'000 ? -1 : frame) << label;
  }
}

TEST(Timecode, EveryLabelReadsBackAcrossMidnight) {
  const Timecode drop = timecode("29.97", "23:49:00;02");
  for (std::int64_t frame = -2000; frame < 24000; ++frame) ASSERT_EQ(drop.frame(drop.label(frame)), frame);
}

TEST(Timecode, CountsFromItsStartAndDropsNothingUnlessAsked) {
  EXPECT_EQ(timecode("23.976", "01:00:00:00").label(24 * 61 + 3), "01:01:01:03");
  EXPECT_EQ(timecode("29.97").label(1800), "00:01:00:00");
  EXPECT_EQ(timecode("24").label(-1), "23:59:59:23");
  EXPECT_EQ(timecode("120").label(125), "00:00:01:005");
}

TEST(Timecode, ReadsDropFrameAsPeopleTypeIt) {
  for (const char* label : {"00:01:00:02", "00;01;00;02", "0:1:0;2"}) {
    EXPECT_EQ(timecode("29.97", "00:00:00;00").frame(label), 1800) << label;
  }
}

TEST(Timecode, RefusesLabelsThatDoNotExist) {
  for (const char* label : {"", "00:01:00;00", "00:00:00;30", "24:00:00;00", "00:60:00;00", "00:00:00",
                            "-1:00:00:00", "00:00:00:00:", "00:00:01.5", "00:00:00:99999999999"}) {
    EXPECT_THROW(timecode("29.97", "00:00:00;00").frame(label), std::invalid_argument) << label;
  }
  EXPECT_THROW(timecode("29.97").frame("00:00:01;00"), std::invalid_argument);
  EXPECT_THROW(timecode("23.976", "00:00:00;00"), std::invalid_argument);
}

}  // namespace
}  // namespace camrail
