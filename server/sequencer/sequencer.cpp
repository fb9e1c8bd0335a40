#include "server/sequencer/sequencer.hpp"

#include <iterator>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/live/stored_playback.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {

void check_room(std::size_t count, std::size_t limit, std::string_view things) {
  if (count < limit) return;
  throw ApiError(
      reason::kLimitExceeded,
      fmt::format("the daemon holds its limit of {0} {1} (--max-{1}); delete one first", limit, things));
}

Outcome Sequencer::run(Mutation mutation) {
  if (standby_)
    throw ApiError(reason::kNoQuorum, "this node has just lost the lead, and nothing was changed; try again");
  Step step = std::visit([this](auto& each) { return validate(each); }, mutation);
  const Unsupervised past_refusing;
  if (!step.writes.empty()) {
    if (!step.collected) collect_playbacks();
    commit(std::move(step.writes));
  }
  return step.apply();
}

std::string Sequencer::save(bool mark_time) {
  if (standby_) return "this node does not lead";
  collect_playbacks();
  if (!mark_time && owed_.empty() && owed_playbacks_.empty() && !takes_.owes()) return {};
  try {
    commit({});
    return {};
  } catch (const StoreError& failure) {
    show_.metrics.count_storage_failure();
    note_save(failure.what());
    show_.playbacks.save_soon();
    return failure.what();
  }
}

void Sequencer::report(v1::GetStatusResponse& status) const {
  status.mutable_set_aside()->Add(set_aside_.begin(), set_aside_.end());
  const std::lock_guard lock(save_error_mutex_);
  status.set_save_error(save_error_);
}

/// From here on, what the changed playbacks refer to is kept, and their rows are owed.
void Sequencer::collect_playbacks() {
  for (const PlaybackRecord& record : show_.playbacks.take_unsaved()) {
    StoredPlayback stored = to_stored(record);
    holds_.set(record.name, stored.holds);
    owed_playbacks_.insert_or_assign(record.name, std::move(stored.row));
    for (const TakeStretch& stretch : record.takes) takes_.add(stretch);
  }
}

void Sequencer::commit(std::vector<Write> writes) {
  std::vector<Write> all = owed_;
  takes_.write_owed(all);
  std::string house = show_.house.saved();
  if (house != saved_house_) all.emplace_back(Row{Table::kAssets, kHouseAsset, house});
  for (const auto& owed : owed_playbacks_) all.emplace_back(owed.second);
  all.emplace_back(Row{Table::kAssets, kClockAsset, show_.clock.mark()});
  all.insert(all.end(), std::move_iterator(writes.begin()), std::move_iterator(writes.end()));
  store_.commit(all);
  if (!save_error_.empty()) note_save("");
  owed_.clear();
  owed_playbacks_.clear();
  takes_.settle();
  saved_house_ = std::move(house);
}

/// Tells the log, the status and the playbacks that are owed.
void Sequencer::note_save(const std::string& error) {
  if (error.empty()) {
    log_info("playbacks are saved again");
  } else if (error != save_error_) {
    log_error("playback goes on, but a restart would not bring it back here: {}; trying again", error);
  }
  std::vector<std::string> names;
  names.reserve(owed_playbacks_.size());
  for (const auto& owed : owed_playbacks_) names.push_back(owed.first);
  show_.playbacks.set_save_error(names, error);
  const std::lock_guard lock(save_error_mutex_);
  save_error_ = error;
}

}  // namespace camrail
