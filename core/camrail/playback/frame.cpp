#include "camrail/playback/frame.hpp"

#include <cmath>

#include "camrail/playback/checks.hpp"
#include "camrail/playback/cue.hpp"
#include "camrail/rail/head_angles.hpp"
#include "camrail/time/ticks.hpp"

namespace camrail {
namespace {

// Adding 0 turns -0, which a change of axes leaves behind, into 0.
void store_vector(const Vec3& vector, std::span<double, 3> out) noexcept {
  out[0] = vector.x + 0.0;
  out[1] = vector.y + 0.0;
  out[2] = vector.z + 0.0;
}

void store_lens(const Lens& lens, CameraFrame& out, const CameraFrame* before) noexcept {
  const bool known = before != nullptr && before->focal_length_mm == lens.focal_length_mm &&
                     before->sensor_width_mm == lens.sensor_width_mm &&
                     before->sensor_height_mm == lens.sensor_height_mm;
  out.focal_length_mm = lens.focal_length_mm;
  out.focus_distance_m = lens.focus_distance_m;
  out.f_stop = lens.f_stop;
  out.sensor_width_mm = lens.sensor_width_mm;
  out.sensor_height_mm = lens.sensor_height_mm;
  out.horizontal_fov_deg = known ? before->horizontal_fov_deg : lens.horizontal_fov_deg();
  out.vertical_fov_deg = known ? before->vertical_fov_deg : lens.vertical_fov_deg();
}

}  // namespace

SourcePose sample_source(const Source& source, Playhead playhead) {
  const Rail* rail = source.rail();
  return rail != nullptr ? SourcePose{rail->sample(playhead)} : source.sample(time_on(source, playhead));
}

void make_frame(const SourcePose& seen, Space space, CameraFrame& out, const CameraFrame* before) noexcept {
  const Pose pose = pose_in(space, seen.pose);
  const HeadAngles angles = head_angles(seen.pose.orientation);
  out = {};
  store_vector(pose.position, out.position);
  store_vector({pose.orientation.x, pose.orientation.y, pose.orientation.z},
               std::span(out.orientation).first<3>());
  out.orientation[3] = pose.orientation.w + 0.0;
  store_vector(pose.tangent, out.tangent);
  store_vector(pose.up, out.up);
  store_vector(pose.right, out.right);
  out.time_s = pose.time_s + 0.0;
  out.distance_m = pose.distance_m + 0.0;
  out.fraction = pose.fraction + 0.0;
  out.parameter = pose.parameter + 0.0;
  out.bank_deg = pose.bank_deg + 0.0;
  out.roll_deg = pose.roll_deg + 0.0;
  out.curvature_per_m = pose.curvature_per_m + 0.0;
  out.speed_mps = pose.speed_mps + 0.0;
  out.derivative_length_m = pose.derivative_length_m + 0.0;
  out.pan_deg = angles.pan_deg + 0.0;
  out.tilt_deg = angles.tilt_deg + 0.0;
  out.camera_roll_deg = angles.roll_deg + 0.0;
  store_lens(pose.lens, out, before);
  out.space = number_of(space);
  out.shot = seen.shot ? static_cast<std::int32_t>(seen.shot->index) : -1;
  if (!seen.shot) return;
  out.shot_time_s = seen.shot->time_s;
  out.shot_weight = seen.shot->weight;
}

void label_frame(const Timecode& timecode, CameraFrame& frame) {
  frame.frame_number = frame_at(timecode.rate(), frame.time_s);
  timecode.write_label(frame.frame_number, frame.timecode);
}

View make_view(FrameRate rate, std::optional<Space> space, double offset_s, double offset_m) {
  constexpr double kMaxOffsetM = 1e9;
  check_range(offset_s, -View::kMaxOffsetS, View::kMaxOffsetS, "offset_s");
  check_range(offset_m, -kMaxOffsetM, kMaxOffsetM, "offset_m");
  return {rate, space, std::llround(offset_s * 1e9), offset_m};
}

void frame_in_view(const Leg& leg, const View& view, std::int64_t server_ns, CameraFrame& out) {
  const Moment moment = moment_at(leg, server_ns + view.offset_ns);
  SourcePose seen = pose_at(leg, moment, view.offset_m);
  if (leg.hand) lay_hand(*leg.hand, server_ns + view.offset_ns, seen.pose);
  make_frame(seen, view.space.value_or(leg.source->space()), out);
  label_frame(leg.timecode.value_or(Timecode(view.rate)), out);
  out.revision = leg.source->revision();
  out.tick = tick_at(view.rate, server_ns);
  out.server_time_ns = server_ns;
  out.cut = moment.cut;
}

}  // namespace camrail
