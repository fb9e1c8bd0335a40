#include "server/live/playback_saver.hpp"

#include <utility>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/playback_convert.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {

SavedPlayback to_saved(const std::string& name, const std::string& source, const RestingPlace& place) {
  SavedPlayback saved{name, source, {}};
  v1::PlaybackState state;
  state.set_time_s(place.time_s);
  *state.mutable_settings() = to_message(place.settings);
  if (place.settings.pinned) {
    const v1::SourceVersion& version = *state.add_versions() = version_of(*place.settings.pinned);
    saved.pins.emplace_back(source, version.revision());
    for (const v1::RailRevision& rail : version.rails())
      saved.pins.emplace_back(rail.name(), rail.revision());
  }
  saved.body = state.SerializeAsString();
  return saved;
}

RestingPlace to_resting_place(const SavedPlayback& saved, const RevisionLoader& revisions) {
  v1::PlaybackState state;
  if (!state.ParseFromString(saved.body)) {
    throw StoreError(fmt::format("cannot load the playback {} from the database", in_quotes(saved.name)));
  }
  SourcePtr pinned;
  try {
    if (!state.versions().empty()) pinned = revisions.require(saved.source, state.versions(0));
  } catch (const ApiError& gone) {
    log_warning("the playback {} is no longer pinned: {}", in_quotes(saved.name), gone.what());
  }
  return {to_settings(state.settings(), pinned), state.time_s()};
}

void PlaybackSaver::save(SavedPlayback playback, std::function<void()> then) {
  const std::lock_guard lock(mutex_);
  if (unsaved_.empty()) store_thread_.post([this] { flush(); });
  if (then) waiting_.push_back(std::move(then));
  const std::string name = playback.name;
  unsaved_.insert_or_assign(name, std::move(playback));
}

void PlaybackSaver::forget(const std::string& name) {
  const std::lock_guard lock(mutex_);
  unsaved_.erase(name);
}

void PlaybackSaver::flush() {
  std::vector<SavedPlayback> playbacks;
  std::vector<std::function<void()>> waiting;
  {
    const std::lock_guard lock(mutex_);
    for (auto& entry : std::exchange(unsaved_, {})) playbacks.push_back(std::move(entry.second));
    waiting.swap(waiting_);
  }
  try {
    if (!playbacks.empty()) store_.save_playbacks(playbacks);
  } catch (const StoreError& failure) {
    metrics_.count_storage_failure();
    log_error("playback goes on, but a restart would not bring it back here: {}", failure.what());
  }
  for (const auto& then : waiting) then();
}

}  // namespace camrail
