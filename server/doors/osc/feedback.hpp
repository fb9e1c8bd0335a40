#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/doors/osc/local_connection.hpp"
#include "server/doors/osc/receivers.hpp"

namespace camrail::osc {

/// Tells show software what the playbacks do, and the house's time. For the loop's thread only.
///
/// It subscribes to the state of playbacks that are in use, which it finds by reading one page of their list
/// a tick. So a tick costs the same however many rails are stored.
class Feedback {
 public:
  /// `addresses` is as for `Receivers`, and not empty.
  Feedback(asio::io_context& loop, Service& service, const std::vector<std::string>& addresses);

  Feedback(const Feedback&) = delete;
  Feedback& operator=(const Feedback&) = delete;

  /// Reports on that playback from this instant, if need be in place of the one longest at rest.
  void watch(const std::string& playback);

  void send_error(const std::string& text, const std::string& reason);

 private:
  /// The last value at each address.
  using Sent = std::map<std::string, Value>;

  struct Watched {
    /// 0 until the service has answered.
    std::uint64_t subscription = 0;
    bool moving = false;
    /// The ticks at which it last changed, and last had all its values sent.
    std::int64_t changed = 0;
    std::int64_t repeated = 0;
    Sent sent{};
  };

  void connect();
  void schedule();
  void tick();
  void scan();
  void repeat_oldest();
  void poll(const std::string& playback);
  void poll_house();
  /// Sends the value unless `sent` shows that it was the last.
  void update(Sent& sent, const std::string& address, const Value& value);
  bool full() const;
  bool make_room();
  void on_push(const v1::ServerMessage& push);
  void report(const v1::PlaybackState& state, bool with_playhead);

  asio::io_context& loop_;
  Service& service_;
  Receivers receivers_;
  asio::steady_timer timer_;
  std::shared_ptr<LocalConnection> link_;
  std::map<std::string, Watched> watched_;
  Sent house_sent_;
  std::string page_token_;
  std::int64_t ticks_ = 0;
};

}  // namespace camrail::osc
