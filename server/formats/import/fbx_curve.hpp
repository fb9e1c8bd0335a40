#pragma once

#include "server/formats/import/fbx_record.hpp"
#include "server/formats/import/track.hpp"

namespace camrail::importing {

/// An AnimationCurve, which may have no keys. Cubic keys no more than a frame apart are a baked recording,
/// and become linear ones.
Track read_fbx_curve(const FbxRecord& curve, double ticks_per_second, const Reading& reading);

}  // namespace camrail::importing
