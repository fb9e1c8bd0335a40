#include "camrail/wire/playback_frame.hpp"

#include <cmath>

#include "camrail/playback/checks.hpp"
#include "camrail/time/ticks.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/cue_convert.hpp"

namespace camrail {

View to_view(const v1::WatchFramesRequest& request, std::optional<FrameRate> playback_rate) {
  constexpr double kMaxOffsetM = 1e9;
  check_range(request.offset_s(), -View::kMaxOffsetS, View::kMaxOffsetS, "offset_s");
  check_range(request.offset_m(), -kMaxOffsetM, kMaxOffsetM, "offset_m");
  View view{.rate = request.has_rate() ? to_frame_rate(request.rate(), "rate")
                                       : playback_rate.value_or(View::usual_rate()),
            .offset_ns = std::llround(request.offset_s() * 1e9),
            .offset_m = request.offset_m()};
  if (request.space() != v1::SPACE_UNSPECIFIED) view.space = to_space(request.space(), Space::kBlender);
  return view;
}

FrameRate write_frame(std::span<const Leg> legs, const View& view, std::int64_t server_ns, v1::Frame& out) {
  const std::int64_t shown_ns = server_ns + view.offset_ns;
  const Leg& leg = leg_at(legs, shown_ns);
  const Moment moment = moment_at(leg, shown_ns);
  write_message(*leg.source, pose_at(leg, moment, view.offset_m), view.space.value_or(leg.source->space()),
                out);
  const Timecode labels = leg.timecode.value_or(Timecode(view.rate));
  write_labels(labels, out);
  out.set_tick(tick_at(view.rate, server_ns));
  out.set_server_time_ns(server_ns);
  out.set_cut(moment.cut);
  return labels.rate();
}

}  // namespace camrail
