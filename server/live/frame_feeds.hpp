#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "camrail/wire/playback_frame.hpp"
#include "server/live/output_sender.hpp"
#include "server/sessions/connections.hpp"

namespace camrail {

/// An output as its playback knows it.
struct AttachedOutput {
  std::string name;
  OutputSenderPtr sender;
};

/// The frame subscribers and the outputs of one playback. Those with equal views share a feed, whose frame is
/// evaluated and encoded once a tick. For one thread at a time.
class FrameFeeds {
 public:
  FrameFeeds(Connections& connections, const Limits& limits, Metrics& metrics)
      : connections_(connections), limits_(limits), metrics_(metrics) {}

  /// Frames start at the next tick.
  void add(const View& view, Subscriber subscriber, std::int64_t now_ns);
  void add(const View& view, AttachedOutput output, std::int64_t now_ns);

  /// Forgets that subscription of a client, or for 0 all of them.
  void remove(std::uint64_t client, std::uint64_t subscription);

  void remove_output(const std::string& name);

  void end_all(const v1::Error& cause);

  /// The next tick of any feed.
  std::optional<std::int64_t> due_ns() const noexcept;

  /// Offers the frames that are due. A feed that is more than a tick late skips to its newest.
  void tick(std::span<const Leg> legs, std::int64_t now_ns);

 private:
  struct Feed {
    View view;
    std::vector<Subscriber> subscribers{};
    std::vector<AttachedOutput> outputs{};

    bool idle() const noexcept { return subscribers.empty() && outputs.empty(); }
  };

  Feed& feed_for(const View& view, std::int64_t now_ns);
  void drop_idle_feeds();

  void send(Feed& feed, std::span<const Leg> legs, std::int64_t tick, std::int64_t now_ns,
            TickOutcome& outcome);
  bool drop_if_stuck(const Subscriber& subscriber, Outbox::Delay delay);

  Connections& connections_;
  const Limits& limits_;
  Metrics& metrics_;
  /// By the time of their next tick.
  std::multimap<std::int64_t, Feed> feeds_;
};

}  // namespace camrail
