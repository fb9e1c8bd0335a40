#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "server/formats/tracking/tracking_reader.hpp"

namespace camrail {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A sample at `x`, a digit, in `count` segments. Its x is in the first, and is repeated as y in the last.
std::vector<std::string> segments_of(int x, int count, const std::vector<int>& numbers) {
  const std::string digit = std::to_string(x);
  const std::string payload =
      R"({"transforms":[{"translation":{"x":)" + digit + std::string(200, ' ') + R"(,"y":)" + digit + "}}]}";
  const std::size_t size = payload.size() / count + 1;
  std::vector<std::string> datagrams;
  datagrams.reserve(count);
  for (int i = 0; i < count; ++i) {
    datagrams.push_back(write_opentrack_frame({OpenTrackFrame::Encoding::kJson,
                                               static_cast<std::uint16_t>(numbers[i % numbers.size()]),
                                               std::string_view(payload).substr(i * size, size),
                                               static_cast<std::uint32_t>(i * size), i + 1 == count}));
  }
  return datagrams;
}

class Reader : public testing::Test {
 protected:
  void feed(const std::vector<std::string>& datagrams, const char* sender = "a",
            std::int64_t arrival_ns = 0) {
    for (const std::string& datagram : datagrams) {
      const TrackingReader::Found found = reader.read(datagram, sender, arrival_ns);
      faults.insert(faults.end(), found.faults.begin(), found.faults.end());
      for (const TrackedFrame& frame : found.frames) {
        const Vec3 position_m = pose_of(frame)->position_m;
        EXPECT_EQ(position_m.x, position_m.y) << "parts of two samples were joined";
        places.push_back(position_m.x);
        if (const auto* sample = std::get_if<OpenTrackSample>(&frame)) numbers.push_back(sample->sequence);
      }
    }
  }

  TrackingReader reader;
  std::vector<double> places;
  std::vector<std::uint32_t> numbers;
  std::vector<std::string> faults;
};

TEST_F(Reader, JoinsSegmentsInEveryOrderHoweverTheyAreNumbered) {
  for (const std::vector<int>& numbering :
       {std::vector{7}, {7, 8, 9, 10}, {65534, 65535, 0, 1}, {65534, 65535, 1, 2}}) {
    std::vector<std::string> datagrams = segments_of(3, 4, numbering);
    std::ranges::sort(datagrams);
    places.clear();
    do {
      reader = {};
      feed(datagrams);
    } while (std::ranges::next_permutation(datagrams).found);
    EXPECT_EQ(places, std::vector(24, 3.0)) << numbering.back();
  }
  EXPECT_THAT(faults, IsEmpty());
}

TEST_F(Reader, CountsSamplesWhereHeadersCountSegments) {
  feed(segments_of(0, 1, {9}));
  feed(segments_of(1, 3, {10, 11, 12}));
  feed(segments_of(2, 1, {13}));
  feed(segments_of(3, 3, {14, 15, 16}));
  feed(segments_of(6, 3, {23, 24, 25}));
  feed(segments_of(5, 3, {20, 21, 22}));
  feed(segments_of(7, 3, {26, 27, 28}));
  EXPECT_THAT(numbers, ElementsAre(9, 10, 11, 12, 15, 14, 16));
}

TEST_F(Reader, AWrapToOneIsNoLoss) {
  feed(segments_of(1, 2, {65534, 65535}));
  feed(segments_of(2, 2, {1, 2}));
  EXPECT_THAT(numbers, ElementsAre(65534, 65535));
}

TEST_F(Reader, DoesNotJoinTheHalvesThatALossLeaves) {
  feed(segments_of(1, 2, {1}));
  feed({segments_of(2, 2, {2})[0], segments_of(3, 2, {3})[1]});
  feed(segments_of(4, 2, {4}));
  EXPECT_THAT(numbers, ElementsAre(1, 4));
  EXPECT_EQ(reader.give_up(SegmentJoiner::kLongestWaitNs), 0U);
  EXPECT_EQ(reader.give_up(SegmentJoiner::kLongestWaitNs + 1), 2U);
}

TEST_F(Reader, KeepsSendersApartAndBearsRepeats) {
  const auto a = segments_of(1, 2, {1, 2});
  const auto b = segments_of(2, 2, {1, 2});
  feed({a[0], a[0]}, "a");
  feed({b[1]}, "b");
  feed({a[1]}, "a");
  feed({b[0]}, "b");
  EXPECT_THAT(places, ElementsAre(1, 2));
  EXPECT_EQ(reader.give_up(SegmentJoiner::kLongestWaitNs + 1), 0U);
}

TEST_F(Reader, HoldsOnlySoManySegmentsAndOnlySoLong) {
  for (int n = 0; n < 1000; ++n) feed({segments_of(1, 2, {2 * n})[0]});
  EXPECT_EQ(reader.give_up(0), 1000U - 256);
  const auto late = segments_of(2, 2, {5000});
  feed({late[0]});
  feed({late[1]}, "a", 1'000'000'000);
  feed(segments_of(3, 2, {5001}), "a", 1'000'000'000);
  EXPECT_THAT(places, ElementsAre(3));

  feed({write_opentrack_frame({OpenTrackFrame::Encoding::kJson, 1, "{}", 65535}),
        write_opentrack_frame({OpenTrackFrame::Encoding::kJson, 1, "{}", 0xFFFFFFFF}),
        write_opentrack_frame({OpenTrackFrame::Encoding::kJson, 1, "", 4, false})},
       "a", 1'000'000'000);
  EXPECT_THAT(faults, ElementsAre(HasSubstr("65536 bytes"), HasSubstr("65536 bytes"), HasSubstr("empty")));
}

TEST_F(Reader, ReadsEachGoodFreedPacketOfADatagram) {
  const auto at = [](double x) { return encode_freed({1, {{x, x, 0}}}); };
  std::string damaged = at(2);
  damaged[5] = 'x';
  feed({at(1) + damaged + at(3) + at(4).substr(0, 9), at(5) + "junk", at(6) + "\xd0" + at(7)});
  EXPECT_THAT(places, ElementsAre(1, 3, 5, 6));
  EXPECT_THAT(faults, ElementsAre(HasSubstr("checksum"), HasSubstr("29 bytes, not 9"),
                                  HasSubstr("4 bytes after"), HasSubstr("message D0")));
}

}  // namespace
}  // namespace camrail
