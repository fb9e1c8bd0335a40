#pragma once

#include <memory>
#include <string>

#include "server/inputs/timecode/sources.hpp"

namespace camrail::timecode {

// A device that cannot be opened is a `std::runtime_error`, which lists those that there are.

/// A capture device such as "hw:1,0", with at least `channels` if it has so many.
std::unique_ptr<SoundSource> open_capture(const std::string& device, int channels);

/// A raw MIDI input such as "hw:1,0,0".
std::unique_ptr<ByteSource> open_midi(const std::string& device);

}  // namespace camrail::timecode
