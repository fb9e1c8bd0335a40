// The C API's follower. client/c adds the one with threads and a socket.
#include "camrail/c/follower.hpp"

#include <algorithm>
#include <limits>

#include "camrail/c/guard.hpp"
#include "camrail/document/limits.hpp"
#include "camrail/document/values.hpp"

namespace camrail::c {
namespace {

FollowSettings settings_of(const char* playback, const camrail_follower_options& options) {
  require(playback, "playback");
  FollowSettings settings{.playback = playback,
                          .space = read_space(options.space),
                          .offset_s = options.offset_s,
                          .offset_m = options.offset_m};
  if (options.name != nullptr) settings.name = options.name;
  if (options.token != nullptr) settings.token = options.token;
  if (options.rate != nullptr) settings.rate = parse_rate(options.rate, "rate");
  if (options.silence_timeout_s != 0) settings.silence_timeout_s = options.silence_timeout_s;
  if (options.fallback_ahead_s != 0) settings.fallback_ahead_s = options.fallback_ahead_s;
  if (options.limit_bytes != 0) {
    settings.limit_bytes = static_cast<std::size_t>(
        std::min<std::uint64_t>(options.limit_bytes, std::numeric_limits<std::size_t>::max()));
  }
  return settings;
}

using FrameQuery = std::optional<FollowedCamera> (FollowerCore::*)(std::int64_t) const;

camrail_result give_frame(const camrail_follower* follower, FrameQuery query, std::int64_t when,
                          camrail_frame* frame) noexcept {
  if (follower == nullptr || frame == nullptr) return CAMRAIL_NULL_ARGUMENT;
  const auto camera = guarded(nullptr, [&] { return (follower->core.*query)(when); });
  if (camera) *frame = camera->frame;
  return camera ? CAMRAIL_OK : CAMRAIL_NO_FRAME;
}

/// Runs a step of the caller's own connection. Returns whether that may go on.
template <typename Step>
bool on_connection(camrail_follower* follower, Step step) noexcept {
  if (follower == nullptr || follower->driver || !follower->open) return false;
  follower->open = guarded(nullptr, [&] {
    try {
      step();
      return true;
    } catch (const std::exception& failure) {
      follower->fault = fault_of(failure);
      return false;
    }
  });
  return follower->open;
}

void take_stream(camrail_follower& follower, std::string_view bytes, std::int64_t now_ns) {
  while (!bytes.empty()) {
    const std::span<char> room = follower.reader->room();
    const std::size_t count = bytes.copy(room.data(), room.size());
    bytes.remove_prefix(count);
    follower.reader->filled(count);
    while (const auto message = next_answer(*follower.reader)) follower.core.receive(*message, now_ns);
  }
}

}  // namespace
}  // namespace camrail::c

using namespace camrail;
using namespace camrail::c;

camrail_follower* camrail_follower_new(const char* playback, const camrail_follower_options* options,
                                       camrail_error* error) {
  return guarded(error, [&] {
    return new camrail_follower(
        settings_of(playback, options != nullptr ? *options : camrail_follower_options{}));
  });
}

void camrail_follower_free(camrail_follower* follower) { delete follower; }

camrail_result camrail_follower_frame_at(const camrail_follower* follower, int64_t local_ns,
                                         camrail_frame* frame) {
  return give_frame(follower, &FollowerCore::frame_at, local_ns, frame);
}

camrail_result camrail_follower_frame_at_server_time(const camrail_follower* follower, int64_t server_ns,
                                                     camrail_frame* frame) {
  return give_frame(follower, &FollowerCore::frame_at_server_time, server_ns, frame);
}

camrail_result camrail_follower_frame_at_tick(const camrail_follower* follower, int64_t tick,
                                              camrail_frame* frame) {
  return give_frame(follower, &FollowerCore::frame_at_tick, tick, frame);
}

camrail_result camrail_follower_get_status(const camrail_follower* follower, int64_t local_ns,
                                           camrail_follower_status* status) {
  if (follower == nullptr || status == nullptr) return CAMRAIL_NULL_ARGUMENT;
  *status = {};
  return guarded(&status->error, [&] {
    const FollowStatus own = follower->core.status(local_ns);
    status->round_trip_ns = own.round_trip_ns.value_or(-1);
    status->clock_uncertainty_ns = own.clock_uncertainty_ns.value_or(-1);
    status->link = own.link;
    status->loading = own.loading ? 1 : 0;
    status->restarts = own.restarts;
    status->rate_numerator = own.rate ? own.rate->numerator() : 0;
    status->rate_denominator = own.rate ? own.rate->denominator() : 0;
    copy_fault(own.fault, status->error);
    copy_text(own.fallback_cause, status->fallback_cause);
    return camrail_result{CAMRAIL_OK};
  });
}

char* camrail_follower_state(const camrail_follower* follower, size_t* size) {
  return guarded(nullptr, [&]() -> char* {
    const SharedBytes state = follower != nullptr ? follower->core.state() : nullptr;
    return state ? hand_over(Encoder().text(schema::ServerMessage::kState, *state).take(), size) : nullptr;
  });
}

void camrail_follower_opened(camrail_follower* follower, camrail_framing framing, int64_t now_ns) {
  if (follower != nullptr && !follower->driver) follower->open = true;
  on_connection(follower, [&] {
    follower->fault.reset();
    follower->reader.reset();
    if (framing != CAMRAIL_MESSAGES) follower->reader.emplace(Limits{}.message_bytes);
    follower->core.opened(now_ns);
  });
}

int64_t camrail_follower_poll(camrail_follower* follower, int64_t now_ns, const void** bytes, size_t* size) {
  if (bytes == nullptr || size == nullptr) return -1;
  *bytes = "";
  *size = 0;
  std::int64_t wait_ns = -1;
  on_connection(follower, [&] {
    const std::optional<std::string> message = follower->core.next_message(now_ns);
    const std::int64_t allowed_ns = follower->core.wait_ns(now_ns);
    follower->outgoing.clear();
    if (message && follower->reader) append_length(follower->outgoing, message->size());
    if (message) follower->outgoing += *message;
    *bytes = follower->outgoing.data();
    *size = follower->outgoing.size();
    wait_ns = allowed_ns;
  });
  return wait_ns;
}

void camrail_follower_receive(camrail_follower* follower, const void* bytes, size_t size, int64_t now_ns) {
  on_connection(follower, [&] {
    const std::string_view input = bytes_of(bytes, size, "bytes");
    follower->reader ? take_stream(*follower, input, now_ns) : follower->core.receive(input, now_ns);
  });
}

int64_t camrail_follower_closed(camrail_follower* follower, const char* cause) {
  if (follower == nullptr || follower->driver) return 0;
  follower->open = false;
  return guarded(nullptr, [&] {
    const Fault lost = Refusal::no_connection(cause != nullptr ? cause : "lost the connection").fault();
    return follower->core.closed(std::exchange(follower->fault, std::nullopt).value_or(lost));
  });
}

int32_t camrail_follower_has_work(const camrail_follower* follower) {
  return guarded(nullptr, [&] { return follower != nullptr && follower->core.has_work() ? 1 : 0; });
}

void camrail_follower_work(camrail_follower* follower) {
  guarded(nullptr, [&] {
    if (follower != nullptr) follower->core.work();
    return true;
  });
}
