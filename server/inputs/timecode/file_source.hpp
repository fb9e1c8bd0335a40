#pragma once

#include <memory>
#include <string>

#include "server/inputs/timecode/sources.hpp"

namespace camrail::timecode {

/// Whether the user means a file or a pipe by `source`, and not an ALSA device.
bool names_file(const std::string& source);

/// A file, a FIFO, or standard input for "-". It does not wait for a FIFO's writer.
std::unique_ptr<ByteSource> open_file(const std::string& path);

}  // namespace camrail::timecode
