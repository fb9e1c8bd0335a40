#include "server/formats/tracking/tracked_frame.hpp"

#include "camrail/rail/invalid_input.hpp"
#include "server/formats/tracking/opentrackio_frame.hpp"

namespace camrail {

std::string TrackedCamera::name() const {
  std::string text = is_freed ? "FreeD camera" : "OpenTrackIO camera";
  if (id) text.append(" ").append(std::to_string(*id));
  if (!source_id.empty()) text += " of " + source_id;
  return text;
}

TrackedFrame decode_tracking(std::string_view datagram) {
  if (looks_like_opentrack(datagram)) return decode_opentrack(datagram);
  if (looks_like_freed(datagram)) return decode_freed(datagram);
  throw InvalidInput("", "the datagram is neither FreeD nor OpenTrackIO");
}

TrackedCamera camera_of(const TrackedFrame& frame) {
  if (const auto* packet = std::get_if<FreedPacket>(&frame)) return {true, packet->camera_id};
  const auto& sample = std::get<OpenTrackSample>(frame);
  return {false, sample.source_number, sample.source_id};
}

std::optional<TrackedPose> pose_of(const TrackedFrame& frame) {
  if (const auto* packet = std::get_if<FreedPacket>(&frame)) return packet->pose;
  const auto& sample = std::get<OpenTrackSample>(frame);
  return sample.has_pose ? std::optional(sample.pose) : std::nullopt;
}

}  // namespace camrail
