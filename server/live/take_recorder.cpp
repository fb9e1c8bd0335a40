#include "server/live/take_recorder.hpp"

#include <algorithm>
#include <utility>

#include "camrail/playback/frame.hpp"

namespace camrail {
namespace {

/// A take lists each version that it played, so after this many edits the roll goes on as another.
constexpr int kMostEditsInTake = 100;

bool leads_into(const Leg& before, const Leg& leg) noexcept {
  return moment_at(before, leg.start_ns).cut == moment_at(leg, leg.start_ns).cut;
}

}  // namespace

void TakeRecorder::restart(std::uint64_t last_number, std::int64_t from_ns) {
  last_number_ = last_number;
  seen_ns_ = from_ns;
  open_.reset();
  ended_.clear();
}

bool TakeRecorder::resume(TakeStretch take, std::span<const Leg> legs) {
  const Leg& leg = leg_at(legs, take.until_ns);
  if (leg.start_ns > take.until_ns || leg.mode != PlaybackMode::kPlaying) return false;
  restart(take.number, take.until_ns);
  take.legs = {last_leg_ = leg};
  if (!house_.empty()) take.house = {line_at(house_, take.until_ns)};
  house_from_ns_ = house_.empty() ? std::nullopt : std::optional(take.house[0].from_ns);
  edits_ = 0;
  open_ = std::move(take);
  return true;
}

void TakeRecorder::gather(std::span<const Leg> legs, const std::string& slate, std::int64_t now_ns) {
  const Leg* leg = &leg_at(legs, std::exchange(seen_ns_, now_ns));
  if (slate.empty() && !open_) return;
  for (; leg != &legs.back() && (leg + 1)->start_ns <= now_ns; ++leg)
    step(leg, *(leg + 1), slate, (leg + 1)->start_ns);
  // The slate may have come or gone in mid-roll.
  step(nullptr, *leg, slate, now_ns);
  if (!open_) return;
  open_->end_ns = open_->until_ns = now_ns;
  gather_house();
}

/// `before` is null unless `leg` starts at `at_ns`.
void TakeRecorder::step(const Leg* before, const Leg& leg, const std::string& slate, std::int64_t at_ns) {
  const bool rolls = leg.mode == PlaybackMode::kPlaying && !slate.empty();
  if (open_ && !leg.source->same_version(*last_leg_.source)) ++edits_;
  if (open_ && (!rolls || leg.roll != last_leg_.roll || edits_ > kMostEditsInTake)) {
    // The frame that it comes to rest on is its last, even if the house's edge is a hair later.
    const bool rests = before != nullptr && leg.mode == PlaybackMode::kPaused && leads_into(*before, leg);
    if (rests) open_->legs.push_back(leg);
    open_->end_ns = at_ns;
    open_->until_ns = rests ? at_ns + HouseMark::kSlackNs - 1 : at_ns - 1;
    open_->ended = true;
    gather_house();
    ended_.push_back(*std::exchange(open_, std::nullopt));
  }
  if (!open_ && rolls) {
    begin(before, leg, slate, at_ns);
  } else if (open_ && before != nullptr) {
    open_->legs.push_back(last_leg_ = leg);
  }
}

void TakeRecorder::begin(const Leg* before, const Leg& leg, const std::string& slate, std::int64_t at_ns) {
  Grid grid{leg.timecode ? leg.timecode->rate() : View::usual_rate()};
  if (!house_.empty()) grid = {house_.back().labels.rate(), true};
  open_ = {playback_, ++last_number_, slate, output_grid_.value_or(grid), at_ns, at_ns, at_ns - 1, at_ns};
  // Likewise its first frame may be a hair before it rolls.
  if (before != nullptr && before->rate == 0 && leads_into(*before, leg)) {
    open_->after_ns = std::max(at_ns - HouseMark::kSlackNs, before->start_ns - 1);
    open_->legs.push_back(*before);
  }
  open_->legs.push_back(last_leg_ = leg);
  edits_ = 0;
  house_from_ns_.reset();
}

void TakeRecorder::gather_house() {
  if (house_.empty()) return;
  const HouseLine* line = &line_at(house_, house_from_ns_.value_or(open_->after_ns));
  if (house_from_ns_ == line->from_ns) ++line;
  open_->house.insert(open_->house.end(), line, house_.data() + house_.size());
  house_from_ns_ = house_.back().from_ns;
}

std::vector<TakeStretch> TakeRecorder::take_stretches() {
  std::vector<TakeStretch> stretches = std::exchange(ended_, {});
  if (!open_) return stretches;
  stretches.push_back(*open_);
  open_->legs.clear();
  open_->house.clear();
  return stretches;
}

}  // namespace camrail
