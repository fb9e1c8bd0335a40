#pragma once

#include <memory>
#include <string>

#include "server/inputs/timecode/sources.hpp"

namespace camrail::timecode {

/// The sound of a WAV file, as its bytes come. The length in its header is ignored: a live writer cannot know
/// it, and a day is longer than it can say. `name` is for messages.
std::unique_ptr<SoundSource> wav_stream(std::unique_ptr<ByteSource> bytes, std::string name);

}  // namespace camrail::timecode
