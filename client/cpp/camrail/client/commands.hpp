#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "camrail/v1/playback_calls.pb.h"

/// Builds what `Client::command` takes, as in `client.command("canyon", {seek(there), play()})`.
/// playback_calls.proto says what each does.
namespace camrail::commands {

inline v1::Command play(bool from_start = false, double pre_roll_s = 0) {
  v1::Command command;
  command.mutable_play()->set_from_start(from_start);
  command.mutable_play()->set_pre_roll_s(pre_roll_s);
  return command;
}

inline v1::Command pause() {
  v1::Command command;
  command.mutable_pause();
  return command;
}

inline v1::Command stop() {
  v1::Command command;
  command.mutable_stop();
  return command;
}

inline v1::Command seek(const v1::Playhead& playhead) {
  v1::Command command;
  *command.mutable_seek() = playhead;
  return command;
}

/// At the playback's own frame rate.
inline v1::Command step(std::int32_t frames) {
  v1::Command command;
  command.mutable_step()->set_frames(frames);
  return command;
}

/// Puts the settings named in `reset` back to their defaults, then applies what `set` has.
inline v1::Command configure(const v1::PlaybackSettings& set, const std::vector<std::string>& reset = {}) {
  v1::Command command;
  *command.mutable_configure()->mutable_set() = set;
  for (const std::string& field : reset) command.mutable_configure()->add_reset(field);
  return command;
}

}  // namespace camrail::commands
