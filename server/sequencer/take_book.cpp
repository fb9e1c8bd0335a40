#include "server/sequencer/take_book.hpp"

#include <algorithm>
#include <utility>

#include "camrail/time/ticks.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/playback_convert.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/live/stored.pb.h"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

/// The last part is written again at every save, until it is this large.
constexpr std::size_t kFullPartBytes = 32 << 10;

std::vector<RevisionId> revisions_in(const std::string& source, const v1::SourceVersion& version) {
  std::vector<RevisionId> ids{{source, version.revision()}};
  for (const v1::RailRevision& rail : version.rails()) ids.push_back({rail.name(), rail.revision()});
  return ids;
}

std::vector<RevisionId> revisions_in(const v1::Take& take) {
  std::vector<RevisionId> ids;
  for (const v1::SourceVersion& version : take.versions())
    std::ranges::move(revisions_in(take.source(), version), std::back_inserter(ids));
  return ids;
}

std::string last_label(const TakeHead& head, const Grid& grid, std::span<const Leg> legs,
                       const HouseLines& house) {
  Beat last =
      beat_after(grid, house, std::max(head.after_ns, head.until_ns - 2 * tick_time_ns(grid.rate, 1)));
  for (Beat next = last; next.server_ns <= head.until_ns; next = beat_after(grid, house, next.rest_until_ns))
    last = next;
  v1::Frame frame;
  write_take_frame(legs, house, grid, last, std::nullopt, frame);
  return frame.timecode();
}

}  // namespace

std::vector<TakeStretch> TakeBook::restore(const std::string& index,
                                           const std::vector<std::string>& playbacks) {
  stored::TakeIndex saved;
  saved.ParseFromString(index);
  for (const auto& held : saved.held())
    hold({{held.name(), held.revision()}}, static_cast<int>(held.takes()));
  std::vector<TakeStretch> were_rolling;
  const auto look_at = [&](const TakeId& id) {
    std::optional<TakeHead> head = read_take_head(store_, id);
    if (head && head->take.state() == v1::TAKE_STATE_ROLLING) {
      const v1::Take& take = head->take;
      were_rolling.push_back({id.playback,
                              id.number,
                              take.slate(),
                              {to_frame_rate(take.rate(), "rate"), take.on_house_ticks()},
                              take.start_ns(),
                              take.end_ns(),
                              head->after_ns,
                              head->until_ns});
    }
    return head;
  };
  for (const auto& playback : saved.playbacks()) {
    last_[playback.name()] = playback.last();
    if (playback.rolling()) look_at({playback.name(), playback.last()});
  }
  // Takes may have been removed, so a gap is not yet the end.
  constexpr std::uint64_t kWidestGap = 100;
  for (const std::string& name : playbacks) {
    for (std::uint64_t number = 1, last = 0; number <= last + kWidestGap; ++number) {
      const std::optional<TakeHead> head = look_at({name, number});
      if (!head) continue;
      hold(revisions_in(head->take), 1);
      last_[name] = last = number;
      owed_heads_.emplace(std::pair(name, number), *head);
    }
  }
  owes_index_ = owes();
  for (const auto& [name, number] : last_) show_.playbacks.set_last_take(name, number);
  return were_rolling;
}

void TakeBook::take_up(const std::vector<TakeStretch>& were_rolling, const std::set<std::string>& resumed) {
  for (const TakeStretch& take : were_rolling) {
    TakeHead head = require({take.playback, take.number});
    if (resumed.contains(take.playback)) {
      head.part_starts_ns.push_back(head.until_ns);
      rolling_.emplace(take.playback, Rolling{std::move(head)});
      continue;
    }
    log_warning("take {} of {} was cut short", take.number, in_quotes(take.playback));
    head.take.set_state(v1::TAKE_STATE_CUT_SHORT);
    owed_heads_.insert_or_assign({take.playback, take.number}, std::move(head));
    owes_index_ = true;
  }
}

void TakeBook::clear() {
  for (const auto& held : std::exchange(held_, {})) show_.history.hold(held.first, -1, 0);
  last_.clear();
  rolling_.clear();
  settle();
}

void TakeBook::note_index(const std::string& index) {
  stored::TakeIndex saved;
  saved.ParseFromString(index);
  for (const auto& playback : saved.playbacks())
    show_.playbacks.set_last_take(playback.name(), playback.last());
}

TakeBook::Rolling TakeBook::begin(const TakeStretch& stretch) const {
  Rolling rolling{{.take = {}, .after_ns = stretch.after_ns, .part_starts_ns = {stretch.after_ns}}};
  v1::Take& take = rolling.head.take;
  take.set_number(stretch.number);
  take.set_slate(stretch.slate);
  take.set_source(stretch.legs.front().source->name());
  take.set_start_ns(stretch.start_ns);
  take.set_started_unix_ms(show_.clock.unix_ms() - (show_.clock.now_ns() - stretch.start_ns) / 1'000'000);
  *take.mutable_rate() = to_message(stretch.grid.rate);
  take.set_on_house_ticks(stretch.grid.on_house);
  v1::Frame first;
  const Beat beat = beat_after(stretch.grid, stretch.house, stretch.after_ns);
  *take.mutable_timecode_rate() =
      to_message(write_take_frame(stretch.legs, stretch.house, stretch.grid, beat, std::nullopt, first));
  take.set_start_timecode(first.timecode());
  return rolling;
}

v1::Leg TakeBook::write(const Leg& leg, Rolling& rolling) {
  v1::Take& take = rolling.head.take;
  if (rolling.legs.empty() || leg.source != rolling.legs.back().source) {
    const v1::SourceVersion version = version_of(*leg.source);
    if (take.versions().empty() ||
        take.versions().rbegin()->SerializeAsString() != version.SerializeAsString()) {
      hold(revisions_in(take.source(), *take.add_versions() = version), 1);
      owes_index_ = true;
    }
  }
  rolling.legs.push_back(leg);
  if (leg.hand) take.set_nudged(true);
  rolling.last_written.Clear();
  write_leg(leg, rolling.last_written);
  rolling.last_written.set_version(take.versions_size() - 1);
  return rolling.last_written;
}

void TakeBook::add(const TakeStretch& stretch) {
  const TakeId id{stretch.playback, stretch.number};
  if (!rolling_.contains(id.playback)) rolling_.emplace(id.playback, begin(stretch));
  last_[id.playback] = id.number;
  Rolling& rolling = rolling_.at(id.playback);
  TakeHead& head = rolling.head;
  if (rolling.part.size() >= kFullPartBytes && head.until_ns < stretch.until_ns) {
    head.part_starts_ns.push_back(head.until_ns);
    rolling.part = encode_take_part({&rolling.last_written, 1}, rolling.house);
  }
  std::vector<v1::Leg> legs;
  legs.reserve(stretch.legs.size());
  for (const Leg& leg : stretch.legs) legs.push_back(write(leg, rolling));
  if (!legs.empty() || !stretch.house.empty() || head.part_starts_ns.back() == head.until_ns) {
    rolling.part += encode_take_part(legs, stretch.house);
    owed_parts_[id.part_asset(head.part_starts_ns.size() - 1)] = rolling.part;
  }
  rolling.house.insert(rolling.house.end(), stretch.house.begin(), stretch.house.end());
  // As far back as the tick before a part's first can be.
  const std::int64_t old_ns = stretch.until_ns - kNanosPerSecond;
  forget_before(rolling.house, old_ns);
  rolling.legs.erase(rolling.legs.begin(),
                     rolling.legs.begin() + (&leg_at(rolling.legs, old_ns) - rolling.legs.data()));
  head.until_ns = stretch.until_ns;
  head.take.set_end_ns(stretch.end_ns);
  head.take.set_state(stretch.ended ? v1::TAKE_STATE_COMPLETE : v1::TAKE_STATE_ROLLING);
  head.take.set_end_timecode(last_label(head, stretch.grid, rolling.legs, rolling.house));
  owed_heads_.insert_or_assign({id.playback, id.number}, head);
  if (!stretch.ended) return;
  rolling_.erase(id.playback);
  owes_index_ = true;
}

void TakeBook::hold(const std::vector<RevisionId>& revisions, int change) {
  for (const RevisionId& id : revisions) {
    const int before = held_[id];
    held_[id] += change;
    const bool is_held = held_[id] > 0;
    if (is_held != (before > 0)) show_.history.hold(id, is_held ? 1 : -1, 0);
    if (!is_held) held_.erase(id);
  }
}

Row TakeBook::index_row(const Counts& held) const {
  stored::TakeIndex index;
  for (const auto& [name, last] : last_) {
    auto& playback = *index.add_playbacks();
    playback.set_name(name);
    playback.set_last(last);
    playback.set_rolling(rolling_.contains(name));
  }
  for (const auto& [id, takes] : held) {
    if (takes <= 0) continue;
    auto& entry = *index.add_held();
    entry.set_name(id.name);
    entry.set_revision(id.revision);
    entry.set_takes(takes);
  }
  return {Table::kAssets, kIndexAsset, index.SerializeAsString(), "", 1};
}

Row TakeBook::row_of(const TakeId& id, const TakeHead& head) {
  return {Table::kAssets, id.head_asset(), encode_take_head(head), "", 1};
}

void TakeBook::write_owed(std::vector<Write>& writes) const {
  if (owes_index_) writes.emplace_back(index_row(held_));
  for (const auto& [id, head] : owed_heads_) writes.emplace_back(row_of({id.first, id.second}, head));
  for (const auto& [name, body] : owed_parts_) writes.emplace_back(Row{Table::kAssets, name, body, "", 1});
}

void TakeBook::settle() {
  owes_index_ = false;
  owed_heads_.clear();
  owed_parts_.clear();
}

TakeHead TakeBook::require(const TakeId& id) const {
  if (const auto owed = owed_heads_.find({id.playback, id.number}); owed != owed_heads_.end())
    return owed->second;
  std::optional<TakeHead> head = read_take_head(store_, id);
  if (!head) refuse_missing_take(id);
  return *std::move(head);
}

void TakeBook::set_circled(const TakeId& id, bool circled) {
  const auto rolling = rolling_.find(id.playback);
  if (rolling != rolling_.end() && rolling->second.head.take.number() == id.number)
    rolling->second.head.take.set_circled(circled);
}

std::vector<Write> TakeBook::removal(const TakeId& id, const TakeHead& head) const {
  Counts held = held_;
  for (const RevisionId& revision : revisions_in(head.take)) --held[revision];
  std::vector<Write> writes{index_row(held), writes::Drop{{Table::kAssets, id.head_asset()}}};
  for (std::size_t part = 0; part < head.part_starts_ns.size(); ++part)
    writes.emplace_back(writes::Drop{{Table::kAssets, id.part_asset(part)}});
  return writes;
}

void TakeBook::release(const TakeHead& head) { hold(revisions_in(head.take), -1); }

}  // namespace camrail
