#pragma once

#include <utility>

#include "server/documents/revision_loader.hpp"
#include "server/live/change_feed.hpp"
#include "server/live/outputs.hpp"
#include "server/live/playbacks.hpp"
#include "server/live/server_clock.hpp"

namespace camrail {

/// All that a daemon holds in memory. Only the sequencer changes what is durable in it, but for a playback's
/// own state, which is in force at once and saved behind.
struct Show {
  Show(const Store& kept, const HostClock& host, const Limits& bounds, Retention retention, OpenOutput open)
      : store(kept),
        limits(bounds),
        clock(host),
        history(retention),
        outputs(playbacks, limits, std::move(open)) {}

  const Store& store;
  const Limits limits;
  ServerClock clock;
  Metrics metrics;
  Connections connections{clock, limits, metrics};
  History history;
  Catalog catalog;
  RevisionLoader revisions{store, history, catalog};
  ChangeFeed changes{connections};
  Playbacks playbacks{catalog, connections, clock, limits, metrics};
  Outputs outputs;
};

}  // namespace camrail
