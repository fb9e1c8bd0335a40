#include "server/live/outputs.hpp"

#include <algorithm>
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

/// `output` with those fields of `changed`.
v1::Output with_fields(v1::Output output, const v1::SetOutputRequest& request) {
  v1::Output changed = request.output();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  if (request.fields().empty()) v1::Output::GetReflection()->ListFields(changed, &fields);
  for (int i = 0; i < request.fields_size(); ++i) {
    const auto* field = v1::Output::descriptor()->FindFieldByName(request.fields(i));
    if (field == nullptr) {
      throw InvalidInput(fmt::format("fields[{}]", i),
                         fmt::format("is {}, which an output does not have", in_quotes(request.fields(i))));
    }
    // The two delays are one setting.
    if (field->containing_oneof() != nullptr) field = field->containing_oneof()->field(0);
    if (std::ranges::count(fields, field) == 0) fields.push_back(field);
  }
  const auto named = [&](int number) {
    return std::ranges::count(fields, number, &google::protobuf::FieldDescriptor::number) != 0;
  };
  const bool was_freed = output.destination().starts_with("freed");
  const bool was_on_house = output.timecode() == v1::OUTPUT_TIMECODE_HOUSE;
  v1::Output::GetReflection()->SwapFields(&output, &changed, fields);
  // What only the other protocol has goes with it.
  if (was_freed != (output.destination().starts_with('f') || output.destination().starts_with('F'))) {
    if (!named(v1::Output::kSourceIdFieldNumber)) output.clear_source_id();
    if (!named(v1::Output::kZoomFieldNumber)) output.clear_zoom();
    if (!named(v1::Output::kFocusFieldNumber)) output.clear_focus();
  }
  if (!was_on_house && output.timecode() == v1::OUTPUT_TIMECODE_HOUSE && !named(v1::Output::kRateFieldNumber))
    output.clear_rate();
  return output;
}

[[noreturn]] void refuse_missing_output(const std::string& name) {
  throw ApiError(reason::kOutputNotFound, fmt::format("there is no output named {}", in_quotes(name)),
                 "name");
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
  OpenedOutput opened = reopen(std::move(settings));
  if (const std::optional<ApiError> fault = house_fault(opened)) throw ApiError(*fault);
  return opened;
}

OpenedOutput Outputs::open(const v1::SetOutputRequest& request) const {
  std::unique_lock lock(mutex_);
  const auto found = running_.find(request.output().name());
  if (found == running_.end()) refuse_missing_output(request.output().name());
  const OpenedOutput before = found->second;
  lock.unlock();
  OpenedOutput opened = open(with_fields(before.settings, request));
  opened.sender->succeed(*before.sender);
  opened.replaces = before.sender;
  return opened;
}

std::optional<ApiError> Outputs::house_fault(const OpenedOutput& output) const {
  if (!output.grid().on_house) return std::nullopt;
  const std::optional<FrameRate> house = house_.rate();
  if (!house) return no_house_time("an output with house timecode", "timecode");
  const FrameRate rate = output.view.rate;
  if (std::int64_t{rate.numerator()} * house->denominator() %
          (std::int64_t{house->numerator()} * rate.denominator()) ==
      0)
    return std::nullopt;
  return ApiError(
      reason::kRateMismatch,
      fmt::format("{} packets a second do not fall on house frames at {}; give the output that rate, or a "
                  "multiple of it",
                  rate_name(Timecode(rate)), rate_name(Timecode(*house))),
      "rate");
}

OpenedOutput Outputs::reopen(v1::Output settings) const {
  if (!v1::OutputTimecode_IsValid(settings.timecode()))
    throw InvalidInput("timecode", "must be playback or house");
  if (!settings.name().empty()) check_name(settings.name(), "name");
  check_name(settings.playback(), "playback");
  const Leg playing = playbacks_.last_leg(settings.playback());
  FrameRate rate = playing.timecode ? playing.timecode->rate() : View::usual_rate();
  if (settings.timecode() == v1::OUTPUT_TIMECODE_HOUSE) rate = house_.rate().value_or(rate);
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
  if (const std::optional<ApiError> fault = house_fault(output)) status.add_warnings(fault->what());
  return status;
}

void Outputs::start(const OpenedOutput& output) {
  const v1::Output& settings = output.settings;
  const OutputSenderPtr handle(std::make_shared<OutputSenderPtr>(output.sender), output.sender.get());
  playbacks_.attach(settings.playback(), output.view, output.grid().on_house, handle,
                    std::exchange(handles_[settings.name()], handle));
  log_info("the output {} sends {} to {}", in_quotes(settings.name()), in_quotes(settings.playback()),
           settings.destination());
  std::unique_lock lock(mutex_);
  const auto before = running_.extract(settings.name());
  running_.emplace(settings.name(), OpenedOutput{settings, output.view, output.sender});
  lock.unlock();
  if (before) choose_take_grid(before.mapped().settings.playback());
  choose_take_grid(settings.playback());
}

void Outputs::adopt(v1::Output settings) {
  const OpenedOutput opened = reopen(std::move(settings));
  if (const auto before = running_.find(opened.settings.name()); before != running_.end())
    opened.sender->succeed(*before->second.sender);
  start(opened);
}

std::map<std::string, OutputProgress> Outputs::progress() const {
  std::map<std::string, OutputProgress> all;
  const std::lock_guard lock(mutex_);
  for (const auto& [name, output] : running_) all.emplace(name, output.sender->progress());
  return all;
}

void Outputs::keep_up(const std::string& name, const OutputProgress& progress) const {
  const std::lock_guard lock(mutex_);
  if (const auto output = running_.find(name); output != running_.end())
    output->second.sender->keep_up(progress);
}

void Outputs::choose_take_grid(const std::string& playback) {
  std::optional<Grid> grid;
  for (const auto& [name, output] : running_) {
    const bool better = !grid || (!grid->on_house && output.grid().on_house);
    if (better && output.settings.playback() == playback) grid = output.grid();
  }
  playbacks_.set_output_grid(playback, grid);
}

void Outputs::check_exists(const std::string& name) const {
  if (!running_.contains(name)) refuse_missing_output(name);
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
  handles_.erase(name);
  log_info("removed the output {}", in_quotes(name));
  std::unique_lock lock(mutex_);
  const auto removed = running_.extract(name);
  lock.unlock();
  choose_take_grid(removed.mapped().settings.playback());
}

void Outputs::check_start(OpenedOutput& output) const {
  v1::Output& settings = output.settings;
  if (settings.name().empty()) settings.set_name(free_name(settings.playback()));
  if (output.replaces) {
    check_exists(settings.name());
    if (running_.at(settings.name()).sender != output.replaces)
      throw ApiError(reason::kRevisionConflict, "the output was changed meanwhile");
  } else if (running_.contains(settings.name())) {
    throw ApiError(reason::kNameTaken,
                   fmt::format("there is already an output named {}", in_quotes(settings.name())), "name");
  }
  for (const auto& [name, other] : running_) {
    // A receiver would take the two for one camera, which would shake.
    if (name == settings.name() || other.settings.destination() != settings.destination() ||
        other.settings.camera_id() != settings.camera_id())
      continue;
    throw ApiError(
        reason::kNameTaken,
        fmt::format("the output {} already sends camera {} to {}; remove it, or choose another camera id",
                    in_quotes(name), settings.camera_id(), settings.destination()),
        "camera_id");
  }
  if (!output.replaces && running_.size() >= limits_.outputs) {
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
