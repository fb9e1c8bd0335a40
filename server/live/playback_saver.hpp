#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "camrail/playback/playback.hpp"
#include "server/documents/revision_loader.hpp"
#include "server/sessions/worker_pool.hpp"
#include "server/store/store.hpp"
#include "server/telemetry/metrics.hpp"

namespace camrail {

/// The stored form of a playback is a `PlaybackState` with `time_s`, `settings` and the pinned version.
SavedPlayback to_saved(const std::string& name, const std::string& source, const RestingPlace& place);

/// The reverse. If the pinned revision is no longer kept, it logs that and follows the latest.
RestingPlace to_resting_place(const SavedPlayback& saved, const RevisionLoader& revisions);

/// Writes playbacks behind their commands, so that a slow or full disk never holds up a show. Saves that pile
/// up go in one commit. Any thread may call it.
class PlaybackSaver {
 public:
  PlaybackSaver(Store& store, WorkerPool& store_thread, Metrics& metrics)
      : store_(store), store_thread_(store_thread), metrics_(metrics) {}

  /// `then` runs on the store's thread once the save has been tried.
  void save(SavedPlayback playback, std::function<void()> then = {});

  /// Drops an unwritten save. On the store's thread only.
  void forget(const std::string& name);

  /// Writes what is waiting. On the store's thread, or once that has stopped.
  void flush();

 private:
  Store& store_;
  WorkerPool& store_thread_;
  Metrics& metrics_;
  std::mutex mutex_;
  std::map<std::string, SavedPlayback> unsaved_;
  std::vector<std::function<void()>> waiting_;
};

}  // namespace camrail
