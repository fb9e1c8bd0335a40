#include "server/live/leg_channel.hpp"

#include <algorithm>

namespace camrail {

/// The writer shows an edition and then looks at the seals; a tap seals and then looks for an edition. So in
/// a race at least one of them sees the other, and the first verdict stands.
struct LegTap::Edition {
  enum class Verdict { kOpen, kAccepted, kVetoed };

  /// Returns the verdict that stands.
  Verdict give(Verdict wanted) {
    Verdict given = Verdict::kOpen;
    return verdict.compare_exchange_strong(given, wanted) ? wanted : given;
  }

  std::shared_ptr<const std::vector<Leg>> legs;
  /// Read only once it is vetoed.
  std::shared_ptr<const std::vector<Leg>> before;
  std::int64_t from_ns = 0;
  std::atomic<Verdict> verdict = Verdict::kOpen;
};

std::span<const Leg> LegTap::legs_for(std::int64_t tick_ns) {
  sealed_ns_ = std::max(sealed_ns_.load(std::memory_order_relaxed), tick_ns);
  if (news_.load() != nullptr) edition_ = std::move(*std::unique_ptr<EditionPtr>(news_.exchange(nullptr)));
  using Verdict = Edition::Verdict;
  Verdict verdict = edition_->verdict;
  if (verdict == Verdict::kOpen && tick_ns >= edition_->from_ns) verdict = edition_->give(Verdict::kVetoed);
  return verdict == Verdict::kVetoed ? *edition_->before : *edition_->legs;
}

std::shared_ptr<LegTap> LegChannel::tap(std::size_t thread, std::span<const Leg> legs) {
  if (std::shared_ptr<LegTap> held = taps_[thread].lock()) return held;
  auto made = std::make_shared<LegTap>();
  taps_[thread] = made;
  publish(legs);
  return made;
}

bool LegChannel::tapped() {
  std::erase_if(taps_, [](const auto& tap) { return tap.second.expired(); });
  if (taps_.empty()) published_.reset();
  return !taps_.empty();
}

bool LegChannel::publish(std::span<const Leg> legs, std::int64_t from_ns) {
  using Verdict = LegTap::Edition::Verdict;
  const auto edition = std::make_shared<LegTap::Edition>();
  edition->legs = std::make_shared<const std::vector<Leg>>(legs.begin(), legs.end());
  edition->before = published_;
  edition->from_ns = from_ns;
  bool too_late = false;
  for (const auto& entry : taps_) {
    const std::shared_ptr<LegTap> tap = entry.second.lock();
    if (!tap) continue;
    delete tap->news_.exchange(new LegTap::EditionPtr(edition));
    too_late = too_late || tap->sealed_ns_ >= from_ns;
  }
  if (edition->give(too_late ? Verdict::kVetoed : Verdict::kAccepted) == Verdict::kVetoed) return false;
  edition->before.reset();
  published_ = edition->legs;
  return true;
}

}  // namespace camrail
