#pragma once

#include <optional>
#include <string>

#include "camrail/client/client.hpp"
#include "camrail/curve/vec.hpp"
#include "camrail/time/frame_rate.hpp"
#include "server/cli/command.hpp"

namespace camrail::cli {

// The options that several commands share, and their readers, which throw `UsageError`.

inline constexpr Option kServer{
    "--server", "ADDRESS", "tcp://, tls://, grpc:// or grpcs://HOST:PORT[,...]; default tcp://127.0.0.1:7450",
    Option::Kind::kOptional, "CAMRAIL_SERVER"};
inline constexpr Option kStoredName{"NAME", "", "A stored rail or sequence", Option::Kind::kRequired};
inline constexpr Option kPlayback{"NAME", "", "A playback, or a rail or a sequence for its own playback",
                                  Option::Kind::kRequired};
inline constexpr Option kTakeover{
    "--takeover", "", "Go ahead even if another client has control, which it loses", Option::Kind::kSwitch};
inline constexpr Option kStartTimecode{
    "--start-timecode", "TIMECODE", "The label of frame 0, such as 01:00:00:00; 01:00:00;00 is drop-frame"};
inline constexpr Option kTextOrJson{"--format", "FORMAT", "text (the default) or json"};
inline constexpr Option kSpace{"--space", "SPACE", "blender, gltf, unity or unreal; default: the rail's own"};
inline constexpr Option kExpectedRevision{
    "--expected-revision", "N", "Refuse unless this is the latest revision; 0: unless there is none"};

/// Gives every command that has `kServer` the options for a token and for TLS.
void add_credential_options(std::vector<Command>& commands);

Credentials credentials(const Arguments& arguments);

/// Connects to the daemon of `kServer`, under a name that tells who runs this and where.
Client connect(const Arguments& arguments);

/// What `change` returns; with `kTakeover`, control is held just for as long as it runs.
template <typename Change>
auto in_control(const Arguments& arguments, Client& client, const std::string& name, Change change) {
  if (!arguments.has(kTakeover)) return change();
  client.take_control(name, /*takeover=*/true);
  auto result = change();
  // The next command may arrive before the daemon has seen this connection close.
  client.release_control(name);
  return result;
}

enum class NameKind { kRailName, kSequenceName, kPlaybackName };

/// What `name` stands for on the daemon. Throws `ApiError` if nothing.
NameKind kind_of(Client& client, const std::string& name);

/// The same where a created playback will not do.
bool is_sequence(Client& client, const std::string& name);

bool wants_json(const Arguments& arguments);

/// The value of `option`, which was given. Throws `InvalidInput` unless it could name a rail.
std::string rail_name(const Arguments& arguments, const Option& option);

/// The value of `option`, which was given: any text that a message can carry.
std::string utf8_text(const Arguments& arguments, const Option& option);

std::optional<Vec3> three_numbers(const Arguments& arguments, const Option& option);

v1::Space space(const Arguments& arguments, const Option& option = kSpace);

std::optional<FrameRate> frame_rate(const Arguments& arguments, const Option& option);

/// From 1 to 1,000 a second, as the daemon takes it.
std::optional<v1::FrameRate> grid_rate(const Arguments& arguments, const Option& option);

/// Whether `grid_rate` takes it.
bool fits_grid(FrameRate rate);

/// The value of `option`, which was given: a timecode, as far as its characters go.
std::string timecode_text(const Arguments& arguments, const Option& option);

}  // namespace camrail::cli
