#include "camrail/wire/playback_frame.hpp"

#include "camrail/document/values.hpp"
#include "camrail/wire/cue_convert.hpp"

namespace camrail {

View to_view(const v1::WatchFramesRequest& request, std::optional<FrameRate> playback_rate) {
  const FrameRate rate =
      request.has_rate() ? to_frame_rate(request.rate(), "rate") : playback_rate.value_or(View::usual_rate());
  return make_view(rate, read_space(request.space()), request.offset_s(), request.offset_m());
}

FrameRate write_frame(std::span<const Leg> legs, const View& view, std::int64_t server_ns, v1::Frame& out) {
  const Leg& leg = leg_at(legs, server_ns + view.offset_ns);
  CameraFrame frame;
  frame_in_view(leg, view, server_ns, frame);
  write_names(*leg.source, frame, out);
  write_played(frame, out);
  return leg.timecode ? leg.timecode->rate() : view.rate;
}

}  // namespace camrail
