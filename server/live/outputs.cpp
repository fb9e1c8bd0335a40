#include "server/live/outputs.hpp"

#include <cmath>
#include <utility>

#include "camrail/playback/checks.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/names.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

std::int64_t delay_ns(const v1::Output& settings, FrameRate rate) {
  const bool in_frames = settings.has_delay_frames();
  const double delay = in_frames ? settings.delay_frames() : settings.delay_ms();
  const double unit_s = in_frames ? rate.time_s(1) : 1e-3;
  check_range(delay, -View::kMaxOffsetS / unit_s, View::kMaxOffsetS / unit_s,
              in_frames ? "delay_frames" : "delay_ms");
  return std::llround(delay * unit_s * 1e9);
}

}  // namespace

Outputs::Outputs(Store& store, Playbacks& playbacks, WorkerPool& store_thread, const Limits& limits,
                 OpenOutput open)
    : store_(store),
      playbacks_(playbacks),
      store_thread_(store_thread),
      limits_(limits),
      open_(std::move(open)) {
  for (const std::string& body : store.outputs()) {
    v1::Output settings;
    if (!settings.ParseFromString(body)) throw StoreError("cannot load an output from the database");
    start(this->open(std::move(settings)));
  }
}

bool Outputs::take(const v1::ClientMessage& request, const Reply& reply) {
  if (request.has_add_output()) {
    if (!request.add_output().has_output()) throw InvalidInput("output", "is missing");
    answer_on(store_thread_, reply,
              [this, output = open(request.add_output().output())](v1::ServerMessage& out) {
                *out.mutable_add_output() = add(output);
              });
  } else if (request.has_remove_output()) {
    answer_on(store_thread_, reply, [this, name = request.remove_output().name()](v1::ServerMessage& out) {
      remove(name);
      out.mutable_remove_output();
    });
  } else if (request.has_list_outputs()) {
    v1::ServerMessage answer;
    list(*answer.mutable_list_outputs()->mutable_outputs());
    reply.send(std::move(answer));
  } else {
    return false;
  }
  return true;
}

void Outputs::list(google::protobuf::RepeatedPtrField<v1::OutputStatus>& statuses) const {
  // Held throughout, so that no output's playback can be deleted meanwhile.
  const std::lock_guard lock(mutex_);
  for (const auto& entry : running_) statuses.Add(status_of(entry.second));
}

Outputs::Running Outputs::open(v1::Output settings) const {
  if (!settings.name().empty()) check_name(settings.name(), "name");
  check_name(settings.playback(), "playback");
  const Leg playing = playbacks_.last_leg(settings.playback());
  FrameRate rate = playing.timecode ? playing.timecode->rate() : View::usual_rate();
  if (settings.has_rate()) rate = to_frame_rate(settings.rate(), "rate");
  *settings.mutable_rate() = to_message(rate);
  const View view{.rate = rate, .space = Space::kBlender, .offset_ns = -delay_ns(settings, rate)};
  OutputSenderPtr sender = open_(settings);
  return {std::move(settings), view, std::move(sender)};
}

v1::OutputStatus Outputs::status_of(const Running& output) const {
  v1::OutputStatus status;
  *status.mutable_output() = output.settings;
  output.sender->report(playbacks_.last_leg(output.settings.playback()).source, status);
  return status;
}

v1::OutputStatus Outputs::add(Running output) {
  v1::Output& settings = output.settings;
  if (settings.name().empty()) settings.set_name(free_name(settings.playback()));
  check_new(settings);
  // This also refuses a playback that has been deleted since the request came.
  v1::OutputStatus status = status_of(output);
  store_.add_output(settings.name(), settings.SerializeAsString());
  start(output);
  return status;
}

void Outputs::start(const Running& output) {
  const v1::Output& settings = output.settings;
  playbacks_.attach(settings.playback(), output.view, {settings.name(), output.sender});
  log_info("the output {} sends {} to {}", in_quotes(settings.name()), in_quotes(settings.playback()),
           settings.destination());
  const std::lock_guard lock(mutex_);
  running_.emplace(settings.name(), output);
}

void Outputs::remove(const std::string& name) {
  const auto found = running_.find(name);
  if (found == running_.end()) {
    throw ApiError(reason::kOutputNotFound, fmt::format("there is no output named {}", in_quotes(name)),
                   "name");
  }
  store_.remove_output(name);
  playbacks_.detach(found->second.settings.playback(), name);
  log_info("removed the output {}", in_quotes(name));
  const std::lock_guard lock(mutex_);
  running_.erase(found);
}

void Outputs::check_new(const v1::Output& settings) const {
  if (running_.contains(settings.name())) {
    throw ApiError(reason::kNameTaken,
                   fmt::format("there is already an output named {}", in_quotes(settings.name())), "name");
  }
  for (const auto& [name, other] : running_) {
    // A receiver would take the two for one camera, which would shake.
    if (other.settings.destination() != settings.destination() ||
        other.settings.camera_id() != settings.camera_id())
      continue;
    throw ApiError(
        reason::kNameTaken,
        fmt::format("the output {} already sends camera {} to {}; remove it, or choose another camera id",
                    in_quotes(name), settings.camera_id(), settings.destination()),
        "camera_id");
  }
  if (running_.size() >= limits_.outputs) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("the daemon has its limit of {} outputs; remove one first", limits_.outputs));
  }
}

std::string Outputs::free_name(const std::string& playback) const {
  std::string name = playback;
  for (int number = 2; running_.contains(name); ++number) name = fmt::format("{}-{}", playback, number);
  check_name(name, "name");
  return name;
}

}  // namespace camrail
