#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "camrail/wire/playback_frame.hpp"
#include "server/live/leg_channel.hpp"
#include "server/live/output_sender.hpp"
#include "server/memory/handover.hpp"
#include "server/sessions/connections.hpp"

namespace camrail {

/// Orders views, so that equal ones are found.
inline auto key_of(const View& view) {
  return std::tuple(view.rate.numerator(), view.rate.denominator(), view.space, view.offset_ns,
                    view.offset_m);
}

using ViewKey = decltype(key_of(std::declval<View>()));

/// Sends frames at their ticks, on one thread: that of the outputs, or an event loop for its own subscribers.
/// Those with equal views of a playback share a feed, whose frame is worked out and encoded once a tick.
///
/// What it is to send is handed to it with no lock, and it drops a subscriber or an output when it finds that
/// gone.
class Ticker {
 public:
  Ticker(Connections& connections, const Clock& clock, const Limits& limits, Metrics& metrics)
      : connections_(connections), clock_(clock), limits_(limits), metrics_(metrics) {}

  /// Before any other thread uses it. `wake` must have `run` called soon, and not block.
  void set_waker(std::function<void()> wake) { wake_ = std::move(wake); }

  // Any thread. Frames start at the next tick.
  void add(std::shared_ptr<LegTap> tap, const View& view, Subscriber subscriber);
  /// If it `replaces` an output, that sends until then, and no tick is lost or sent twice.
  void add(std::shared_ptr<LegTap> tap, const View& view, bool on_house, std::weak_ptr<OutputSender> output,
           OutputSenderPtr replaces = nullptr);
  void follow_house(const HouseLine& line);
  /// Outside these server times another node sends the outputs, or none should.
  void send_outputs_between(std::int64_t from_ns, std::int64_t until_ns) noexcept {
    outputs_from_ns_ = from_ns;
    outputs_until_ns_ = until_ns;
  }
  /// Tells that tap's subscribers why it is over.
  void end(std::shared_ptr<LegTap> tap, const v1::Error& cause);

  // Its own thread.

  /// Sends the frames that are due, viewers' last. A feed that is more than a tick late skips to its newest.
  void run();
  /// The next tick of any feed.
  std::optional<std::int64_t> due_ns() const noexcept;

 private:
  struct Feed {
    std::shared_ptr<LegTap> tap;
    View view;
    Grid grid;
    /// Its next frame is the first after this.
    std::int64_t after_ns = 0;
    std::vector<Subscriber> subscribers{};
    std::vector<std::weak_ptr<OutputSender>> outputs{};
  };
  enum class Audience { kControl, kViewers, kHouse };
  using Feeds = std::map<std::tuple<const LegTap*, ViewKey, Audience>, Feed>;

  void tell(std::function<void()> news);
  Feed& feed_for(const std::shared_ptr<LegTap>& tap, const View& view, Audience audience,
                 std::int64_t after_ns);
  std::int64_t retire(const OutputSenderPtr& output);
  void send(Feed& feed, const Beat& beat, std::size_t missed, std::int64_t now_ns, TickOutcome& outcome);
  bool deliver(const Subscriber& subscriber, const PushPtr& frame, std::int64_t tick, std::int64_t now_ns,
               TickOutcome& outcome);

  Connections& connections_;
  const Clock& clock_;
  const Limits& limits_;
  Metrics& metrics_;
  std::function<void()> wake_;
  Handover<std::function<void()>> news_;
  std::atomic<std::int64_t> outputs_from_ns_ = 0;
  std::atomic<std::int64_t> outputs_until_ns_ = std::numeric_limits<std::int64_t>::max();
  HouseLines house_;
  Feeds feeds_;
  /// By the time of their next tick: the others, and then viewers'.
  std::array<std::multimap<std::int64_t, Feeds::iterator>, 2> agendas_;
  v1::ServerMessage message_;
};

}  // namespace camrail
