#include "server/doors/osc/feedback.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

#include "camrail/document/json_words.hpp"
#include "camrail/document/names.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/doors/osc/requests.hpp"

namespace camrail::osc {
namespace {

constexpr std::int64_t kTicksPerSecond = 10;
constexpr std::chrono::milliseconds kTick{1000 / kTicksPerSecond};

std::string address(const std::string& playback, const std::string& path) {
  return "/camrail/" + playback + "/" + path;
}

bool is_moving(const v1::PlaybackState& state) {
  return state.mode() != v1::PLAYBACK_MODE_PAUSED || state.has_driver() || state.recording();
}

}  // namespace

Feedback::Feedback(asio::io_context& loop, Service& service, const std::vector<std::string>& addresses)
    : loop_(loop), service_(service), receivers_(loop, addresses), timer_(loop) {
  connect();
  schedule();
}

void Feedback::connect() {
  link_ = LocalConnection::open(loop_, service_, "osc://" + receivers_.first(),
                                [this](const v1::ServerMessage& push) { on_push(push); });
  watched_.clear();
  v1::ClientMessage hello;
  hello.mutable_hello()->set_client_name("OSC feedback");
  link_->ask(std::move(hello));
}

void Feedback::schedule() {
  // After a stall it goes on from now, and makes up for nothing.
  timer_.expires_at(std::max(timer_.expiry() + kTick, asio::steady_timer::clock_type::now()));
  timer_.async_wait([this](ErrorCode cancelled) {
    if (cancelled) return;
    tick();
    schedule();
  });
}

void Feedback::tick() {
  try {
    if (link_->evicted()) connect();
  } catch (const ApiError&) {
    return;  // No room for a connection. The heartbeat stops until there is.
  }
  if (ticks_ % kTicksPerSecond == 0) {
    const std::int64_t beat = ticks_ / kTicksPerSecond % std::numeric_limits<std::int32_t>::max();
    receivers_.send("/camrail/heartbeat", {static_cast<std::int32_t>(beat)});
    house_sent_.clear();
  }
  ++ticks_;
  if (link_->unanswered() > 0) return;
  poll_house();
  repeat_oldest();
  for (const auto& [name, watched] : watched_) {
    if (watched.moving || watched.sent.empty()) poll(name);
  }
  scan();
}

/// A datagram may be lost, and a desk may start late.
void Feedback::repeat_oldest() {
  const auto oldest =
      std::ranges::min_element(watched_, {}, [](const auto& entry) { return entry.second.repeated; });
  if (oldest == watched_.end() || ticks_ - oldest->second.repeated < kTicksPerSecond) return;
  oldest->second.repeated = ticks_;
  oldest->second.sent.clear();
}

void Feedback::poll(const std::string& playback) {
  v1::ClientMessage request;
  request.mutable_get_playback()->set_playback(playback);
  link_->ask(std::move(request), [this](const v1::ServerMessage& answer) {
    if (answer.has_get_playback()) report(answer.get_playback(), /*with_playhead=*/true);
  });
}

void Feedback::poll_house() {
  v1::ClientMessage request;
  request.mutable_get_house_time();
  link_->ask(std::move(request), [this](const v1::ServerMessage& answer) {
    if (!answer.has_get_house_time()) return;
    const v1::HouseTime& house = answer.get_house_time();
    const auto word = [](const schema::Enum& words, int number) {
      return number == 0 ? "none" : enum_word(words, number);
    };
    // No playback has these addresses, even one that is called "house".
    update(house_sent_, "/camrail/house/timecode", house.timecode());
    update(house_sent_, "/camrail/house/source", word(schema::HouseSource::kWords, house.source()));
    update(house_sent_, "/camrail/house/lock", word(schema::HouseLock::kWords, house.lock()));
    update(house_sent_, "/camrail/house/freewheel", static_cast<float>(house.freewheel_s()));
  });
}

void Feedback::update(Sent& sent, const std::string& address, const Value& value) {
  const auto [last, is_new] = sent.try_emplace(address, value);
  if (is_new || std::exchange(last->second, value) != value) receivers_.send(address, {value});
}

void Feedback::scan() {
  v1::ClientMessage request;
  request.mutable_list_playbacks()->set_page_token(page_token_);
  link_->ask(std::move(request), [this](const v1::ServerMessage& answer) {
    page_token_ = answer.list_playbacks().next_page_token();
    for (const v1::PlaybackState& state : answer.list_playbacks().playbacks()) {
      if (!full() || is_moving(state) || !state.queue().empty()) watch(state.name());
    }
  });
}

bool Feedback::full() const { return watched_.size() >= service_.limits().subscriptions_per_connection; }

void Feedback::watch(const std::string& playback) {
  if (link_->evicted() || watched_.contains(playback) || (full() && !make_room())) return;
  watched_[playback] = {.changed = ticks_, .repeated = ticks_};
  v1::ClientMessage request;
  request.mutable_watch_playback()->set_playback(playback);
  link_->ask(std::move(request), [this, playback](const v1::ServerMessage& answer) {
    if (answer.has_error()) {
      watched_.erase(playback);
    } else {
      watched_[playback].subscription = answer.subscription();
    }
  });
}

bool Feedback::make_room() {
  const auto needed = [](const Watched& watched) { return watched.moving || watched.subscription == 0; };
  const auto idlest = std::ranges::min_element(
      watched_, {}, [&](const auto& entry) { return std::pair(needed(entry.second), entry.second.changed); });
  if (idlest == watched_.end() || needed(idlest->second)) return false;
  v1::ClientMessage request;
  request.mutable_unsubscribe()->set_subscription(idlest->second.subscription);
  link_->ask(std::move(request));
  watched_.erase(idlest);
  return true;
}

void Feedback::on_push(const v1::ServerMessage& push) {
  const auto found = std::ranges::find(watched_, push.subscription(),
                                       [](const auto& entry) { return entry.second.subscription; });
  if (found == watched_.end()) return;
  const std::string& name = found->first;
  if (push.has_state()) {
    found->second.changed = ticks_;
    // A driver may change the state a thousand times a second, so its playhead waits for the tick.
    report(push.state(), /*with_playhead=*/!push.state().has_driver());
  } else if (push.has_marker()) {
    const std::string& marker = push.marker().marker();
    receivers_.send(address(name, "event/marker"), {marker});
    receivers_.send(address(name, "event/marker/" + name_from_stem(marker)), {1});
  } else if (push.has_ended()) {
    if (push.ended().reason() == reason::kDeleted.word) {
      receivers_.send(address(name, "state/playing"), {0});
      receivers_.send(address(name, "event/deleted"), {1});
    } else {
      send_error(push.ended().message(), push.ended().reason());
    }
    watched_.erase(found);
  }
}

void Feedback::report(const v1::PlaybackState& state, bool with_playhead) {
  const auto found = watched_.find(state.name());
  if (found == watched_.end()) return;
  Watched& watched = found->second;
  watched.moving = is_moving(state);
  const auto tell = [&](const std::string& key, const Value& value) {
    update(watched.sent, address(state.name(), "state/" + key), value);
  };
  const v1::ClientId& controller = state.controller();
  tell("mode", enum_word(schema::PlaybackMode::kWords, state.mode()));
  tell("playing", state.mode() == v1::PLAYBACK_MODE_PLAYING ? 1 : 0);
  tell("rate", static_cast<float>(state.settings().rate()));
  tell("loop", enum_word(schema::Loop::kWords, state.settings().loop()));
  tell("duration", static_cast<float>(state.duration_s()));
  tell("controller", controller.name().empty() ? controller.address() : controller.name());
  tell("slate", state.settings().slate());
  tell("take", static_cast<std::int32_t>(state.take()));
  tell("recording", state.recording() ? 1 : 0);
  tell("chase", state.settings().chase_timecode());
  if (!with_playhead) return;
  tell("time", static_cast<float>(state.time_s()));
  tell("fader", static_cast<float>(fader_of(state)));
  tell("timecode", state.timecode());
}

void Feedback::send_error(const std::string& text, const std::string& reason) {
  receivers_.send("/camrail/error", {text, reason});
}

}  // namespace camrail::osc
