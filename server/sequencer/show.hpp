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
  Show(const Store& kept, const HostClock& host, const Limits& bounds, Retention retention, std::size_t loops,
       OpenOutput open)
      : store(kept),
        limits(bounds),
        clock(host),
        history(retention, account),
        outputs(playbacks, house, limits, std::move(open)) {
    for (std::size_t i = 0; i <= loops; ++i) tickers.emplace_back(connections, clock, limits, metrics);
  }

  const Store& store;
  const Limits limits;
  MemoryAccount account{limits.rail_memory_bytes};
  ServerClock clock;
  Metrics metrics;
  Connections connections{clock, limits, metrics, account};
  History history;
  Catalog catalog;
  RevisionLoader revisions{store, history, catalog, account};
  ChangeFeed changes{connections};
  /// That of the outputs, and then one for each event loop.
  std::deque<Ticker> tickers;
  Playbacks playbacks{catalog, connections, tickers, clock, limits, account};
  HouseClock house{clock, playbacks};
  Outputs outputs;
};

}  // namespace camrail
