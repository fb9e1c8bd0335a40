#include "server/formats/tracking/tracked_frame.hpp"

namespace camrail {

std::string TrackedCamera::name() const {
  std::string text = is_freed ? "FreeD camera" : "OpenTrackIO camera";
  if (id) text.append(" ").append(std::to_string(*id));
  if (!source_id.empty()) text += " of " + source_id;
  return text;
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
