#pragma once

#include <optional>
#include <vector>

#include "camrail/v1/playback_calls.pb.h"
#include "server/cli/command.hpp"

namespace camrail::cli {

/// The options that change a playback's settings.
std::vector<Option> setting_options();

/// The change that they ask for, if any was given. Throws `UsageError`.
std::optional<v1::Command> chosen_settings(const Arguments& arguments);

}  // namespace camrail::cli
