#pragma once

#include <span>

#include "server/cli/command.hpp"

namespace camrail::cli {

/// A command that lists this takes any of its other options from a TOML file too.
inline constexpr Option kConfig{"--config", "FILE", "A TOML file of these options; those given here win",
                                Option::Kind::kOptional, "CAMRAIL_CONFIG"};

/// Gives each of `options` that `arguments` lacks its value from the file of `kConfig`. A key is the option's
/// name without its dashes, and a relative path starts at the file's folder. Throws `UsageError` naming the
/// line.
void read_config_file(std::span<const Option> options, Arguments& arguments);

}  // namespace camrail::cli
