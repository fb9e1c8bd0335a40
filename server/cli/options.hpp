#pragma once

#include <optional>
#include <string>

#include "camrail/cli/command.hpp"
#include "camrail/client/client.hpp"
#include "camrail/time/frame_rate.hpp"

namespace camrail::cli {

// The options that several commands share, and their readers, which throw `UsageError`.

inline constexpr Option kServer{"--server", "ADDRESS",
                                "tcp://HOST:PORT or grpc://HOST:PORT; default tcp://127.0.0.1:7450",
                                Option::Kind::kOptional, "CAMRAIL_SERVER"};
inline constexpr Option kStoredName{"NAME", "", "A stored rail", Option::Kind::kRequired};
inline constexpr Option kSpace{"--space", "SPACE", "blender, gltf, unity or unreal; default: the rail's own"};
inline constexpr Option kExpectedRevision{
    "--expected-revision", "N", "Refuse unless this is the latest revision; 0: unless there is none"};

/// Connects to the daemon of `kServer`.
Client connect(const Arguments& arguments);

/// The value of `option`, which was given. Throws `InvalidInput` unless it could name a rail.
std::string rail_name(const Arguments& arguments, const Option& option);

v1::Space space(const Arguments& arguments);

std::optional<FrameRate> frame_rate(const Arguments& arguments, const Option& option);

}  // namespace camrail::cli
