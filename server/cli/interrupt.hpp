#pragma once

namespace camrail::cli {

// For a command that runs until the user has had enough.

/// From now on, Ctrl-C, SIGTERM and a hang-up only set `interrupted` and end a blocked call, and a write to a
/// closed pipe fails.
void catch_signals();

bool interrupted();

/// Whether the reader of standard output has left.
bool output_closed();

}  // namespace camrail::cli
