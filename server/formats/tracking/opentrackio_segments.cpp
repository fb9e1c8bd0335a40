#include "server/formats/tracking/opentrackio_segments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "camrail/rail/invalid_input.hpp"

namespace camrail {

bool SegmentJoiner::follows(const Segment& before, const Segment& after, bool numbers_each) {
  if (before.is_last || before.offset + before.payload.size() != after.offset) return false;
  if (before.encoding != after.encoding || before.sender != after.sender) return false;
  if (!numbers_each) return after.sequence == before.sequence;
  // The reference code wraps to 1.
  return after.sequence == static_cast<std::uint16_t>(before.sequence + 1) ||
         (before.sequence == 0xFFFF && after.sequence == 1);
}

std::vector<SegmentJoiner::Place> SegmentJoiner::chain(bool numbers_each) {
  std::vector<Place> places{std::prev(waiting_.end())};
  while (places.front()->offset > 0) {
    const auto before = std::ranges::find_if(
        waiting_, [&](const Segment& other) { return follows(other, *places.front(), numbers_each); });
    if (before == waiting_.end()) return {};
    places.insert(places.begin(), before);
  }
  while (!places.back()->is_last) {
    const auto after = std::ranges::find_if(
        waiting_, [&](const Segment& other) { return follows(*places.back(), other, numbers_each); });
    if (after == waiting_.end()) return {};
    places.push_back(after);
  }
  return places;
}

std::optional<SegmentJoiner::Joined> SegmentJoiner::add(const OpenTrackFrame& frame, std::string_view sender,
                                                        std::int64_t arrival_ns) {
  if (std::uint64_t{frame.offset} + frame.payload.size() > kLongestSampleBytes)
    throw InvalidInput("", fmt::format("an OpenTrackIO sample may have {} bytes", kLongestSampleBytes));
  if (frame.payload.empty() && !frame.is_last) throw InvalidInput("", "the OpenTrackIO segment is empty");
  drop_stale(arrival_ns);
  const auto same_number = [&](const Segment& other) {
    return other.sequence == frame.sequence && other.sender == sender;
  };
  waiting_.remove_if(
      [&](const Segment& other) { return same_number(other) && other.offset == frame.offset; });
  if (std::ranges::any_of(waiting_, same_number)) {
    if (shared_a_number_ns_.size() == kMostWaiting) shared_a_number_ns_.erase(shared_a_number_ns_.begin());
    shared_a_number_ns_[std::string(sender)] = arrival_ns;
  }
  if (waiting_.size() == kMostWaiting) {
    waiting_.pop_front();
    ++dropped_;
  }
  waiting_.push_back({std::string(sender), frame.encoding, frame.sequence, frame.offset, frame.is_last,
                      std::string(frame.payload), arrival_ns});

  const std::vector<Place> places = chain(/*numbers_each=*/!shared_a_number_ns_.contains(sender));
  if (places.empty()) return std::nullopt;
  Joined joined{"", places.front()->sequence, places.back()->sequence};
  for (const auto place : places) {
    joined.payload += place->payload;
    waiting_.erase(place);
  }
  return joined;
}

void SegmentJoiner::drop_stale(std::int64_t now_ns) {
  // Another program may come to send from the same port.
  constexpr std::int64_t kLongestMemoryNs = 5'000'000'000;
  std::erase_if(shared_a_number_ns_,
                [&](const auto& entry) { return now_ns - entry.second > kLongestMemoryNs; });
  dropped_ += waiting_.remove_if(
      [&](const Segment& segment) { return now_ns - segment.arrival_ns > kLongestWaitNs; });
}

std::size_t SegmentJoiner::give_up(std::int64_t now_ns) {
  drop_stale(now_ns);
  return std::exchange(dropped_, 0);
}

}  // namespace camrail
