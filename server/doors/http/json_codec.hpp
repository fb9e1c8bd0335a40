#pragma once

#include "server/sessions/codec.hpp"

namespace camrail {

/// The envelopes as JSON text.
const CodecPtr& json_codec();

}  // namespace camrail
