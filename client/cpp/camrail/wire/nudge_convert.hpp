#pragma once

#include "camrail/playback/nudge.hpp"
#include "camrail/v1/playback_calls.pb.h"

namespace camrail {

/// `space` is the source's. Throws `InvalidInput`, naming the field.
Nudge to_nudge(const v1::NudgeRequest& request, Space space);

/// Where its glides lead; empty if that is nowhere.
std::optional<v1::Nudge> targets_of(const Hand& hand, Space space);

/// Those that are not at rest at 0.
void write_hand(const Hand& hand, google::protobuf::RepeatedPtrField<v1::Glide>& out);

}  // namespace camrail
