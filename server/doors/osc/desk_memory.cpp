#include "server/doors/osc/desk_memory.hpp"

#include <fmt/format.h>

#include "camrail/wire/api_error.hpp"

namespace camrail::osc {

DeskMemory::Kept& DeskMemory::keep(const std::string& playback) {
  constexpr std::size_t kMostKept = 256;
  if (kept_.size() == kMostKept && !kept_.contains(playback))
    throw ApiError(reason::kLimitExceeded, fmt::format("a desk may keep values for {} playbacks", kMostKept));
  return kept_[playback];
}

const DeskMemory::Kept& DeskMemory::recall(const std::string& playback) const {
  static const Kept nothing;
  const auto found = kept_.find(playback);
  return found == kept_.end() ? nothing : found->second;
}

bool DeskMemory::apply(Request& request) {
  if (request.part == Request::Part::kGlide) {
    keep(request.playback).glide_s = request.message.nudge().glide_s();
    return false;
  }
  if (request.part == Request::Part::kRunUp) {
    keep(request.playback).run_up_s = request.message.command().commands(0).play().run_up_s();
    return false;
  }
  if (request.message.has_nudge()) apply_to_nudge(request);
  if (request.message.has_command()) apply_to_command(request);
  return true;
}

void DeskMemory::apply_to_nudge(Request& request) {
  v1::NudgeRequest& asked = *request.message.mutable_nudge();
  if (const auto glide_s = recall(request.playback).glide_s) asked.set_glide_s(*glide_s);
  if (asked.clear() && kept_.contains(request.playback)) keep(request.playback).look_at_share.reset();
  // One that the service will refuse must not spoil the points after it.
  if (const double share = asked.nudge().look_at_share();
      asked.nudge().has_look_at_share() && share >= 0 && share <= 1)
    keep(request.playback).look_at_share = share;
  if (!asked.nudge().has_look_at()) return;

  Kept& kept = keep(request.playback);
  v1::Vec3& point = *asked.mutable_nudge()->mutable_look_at();
  const auto gives = [&](Request::Part axis) {
    return request.part == axis || request.part == Request::Part::kWhole;
  };
  if (gives(Request::Part::kLookAtX)) kept.look_at.set_x(point.x());
  if (gives(Request::Part::kLookAtY)) kept.look_at.set_y(point.y());
  if (gives(Request::Part::kLookAtZ)) kept.look_at.set_z(point.z());
  point = kept.look_at;
  // On its own, a point would put the share back to 1.
  if (kept.look_at_share) asked.mutable_nudge()->set_look_at_share(*kept.look_at_share);
}

void DeskMemory::apply_to_command(Request& request) {
  v1::Command& asked = *request.message.mutable_command()->mutable_commands(0);
  if (asked.has_play() && asked.play().run_up_s() == 0)
    asked.mutable_play()->set_run_up_s(recall(request.playback).run_up_s);
  v1::PlaybackSettings* set = settings_of(request);
  if (set == nullptr || !set->has_chase_timecode()) return;
  if (set->chase_timecode().empty()) {
    set->set_chase_timecode(recall(request.playback).chase_timecode);
  } else {
    keep(request.playback).chase_timecode = set->chase_timecode();
  }
}

}  // namespace camrail::osc
