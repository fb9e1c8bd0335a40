#include "server/live/outputs.hpp"

#include <cmath>
#include <utility>

#include "camrail/document/names.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/cue_convert.hpp"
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

void Outputs::list(google::protobuf::RepeatedPtrField<v1::OutputStatus>& statuses) const {
  std::unique_lock lock(mutex_);
  const auto running = running_;
  lock.unlock();
  for (const auto& entry : running) {
    try {
      statuses.Add(status_of(entry.second));
    } catch (const ApiError& failure) {
      // It may have been removed meanwhile, and its playback deleted.
      if (!failure.is(reason::kPlaybackNotFound)) throw;
    }
  }
}

OpenedOutput Outputs::open(v1::Output settings) const {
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

v1::OutputStatus Outputs::status_of(const OpenedOutput& output) const {
  v1::OutputStatus status;
  *status.mutable_output() = output.settings;
  output.sender->report(playbacks_.last_leg(output.settings.playback()).source, status);
  return status;
}

void Outputs::start(const OpenedOutput& output) {
  const v1::Output& settings = output.settings;
  const OutputSenderPtr handle(std::make_shared<OutputSenderPtr>(output.sender), output.sender.get());
  playbacks_.attach(settings.playback(), output.view, handles_[settings.name()] = handle);
  log_info("the output {} sends {} to {}", in_quotes(settings.name()), in_quotes(settings.playback()),
           settings.destination());
  const std::lock_guard lock(mutex_);
  running_.emplace(settings.name(), output);
}

void Outputs::check_exists(const std::string& name) const {
  if (running_.contains(name)) return;
  throw ApiError(reason::kOutputNotFound, fmt::format("there is no output named {}", in_quotes(name)),
                 "name");
}

void Outputs::check_unsent(const std::string& playback, const std::string& deleted) const {
  for (const auto& [name, output] : running_) {
    if (output.settings.playback() != playback) continue;
    throw ApiError(reason::kPlaybackInUse,
                   fmt::format("{} cannot be deleted while the output {} sends it; remove that first",
                               in_quotes(deleted), in_quotes(name)));
  }
}

void Outputs::remove(const std::string& name) {
  const auto found = running_.find(name);
  handles_.erase(name);
  log_info("removed the output {}", in_quotes(name));
  const std::lock_guard lock(mutex_);
  running_.erase(found);
}

void Outputs::check_new(v1::Output& settings) const {
  if (settings.name().empty()) settings.set_name(free_name(settings.playback()));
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
                   fmt::format("the daemon has its limit of {} outputs (--max-outputs); remove one first",
                               limits_.outputs));
  }
}

std::string Outputs::free_name(const std::string& playback) const {
  std::string name = playback;
  for (int number = 2; running_.contains(name); ++number) name = fmt::format("{}-{}", playback, number);
  check_name(name, "name");
  return name;
}

}  // namespace camrail
