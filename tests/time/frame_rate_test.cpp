#include "camrail/time/frame_rate.hpp"

#include <gtest/gtest.h>

#include <string>

namespace camrail {
namespace {

std::string ratio(std::string_view text) {
  const auto rate = FrameRate::parse(text);
  return rate ? std::to_string(rate->numerator()) + "/" + std::to_string(rate->denominator()) : "refused";
}

TEST(FrameRate, ReadsWholeNumbersDecimalsAndRatiosInLowestTerms) {
  EXPECT_EQ(ratio("24"), "24/1");
  EXPECT_EQ(ratio("24.000"), "24/1");
  EXPECT_EQ(ratio("12.5"), "25/2");
  EXPECT_EQ(ratio("0.1"), "1/10");
  EXPECT_EQ(ratio("60000/2002"), "30000/1001");
}

TEST(FrameRate, RoundedBroadcastRatesMeanTheRatioOver1001) {
  for (const char* text : {"23.98", "23.976", "23.9760", "23.976024", "23.976025", "23.976023976023978"}) {
    EXPECT_EQ(ratio(text), "24000/1001") << text;
  }
  EXPECT_EQ(ratio("29.97"), "30000/1001");
  EXPECT_EQ(ratio("59.94"), "60000/1001");
  EXPECT_EQ(ratio("119.88"), "120000/1001");
}

TEST(FrameRate, RatesNearABroadcastRateStayAsTyped) {
  EXPECT_EQ(ratio("29.9"), "299/10");
  EXPECT_EQ(ratio("29.98"), "1499/50");
  EXPECT_EQ(ratio("2997/100"), "2997/100");
}

TEST(FrameRate, RefusesWhatIsNotAPositiveRate) {
  for (const char* text : {"", ".", "0", "0.0", "-24", "-0.5", "24/0", "-24/-1", "24fps", "29,97", "1e3",
                           "nan", "1/2/3", "24.-5", "2147483648", "99999999999999999999"}) {
    EXPECT_EQ(ratio(text), "refused") << text;
  }
}

TEST(FrameRate, FrameTimesDoNotDrift) {
  // 30,000 frames take exactly 1,001 s.
  EXPECT_EQ(FrameRate::parse("29.97")->time_s(30'000'000), 1'001'000.0);
  EXPECT_EQ(FrameRate::parse("24")->time_s(-12), -0.5);
}

}  // namespace
}  // namespace camrail
