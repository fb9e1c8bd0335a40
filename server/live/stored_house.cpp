#include "server/live/stored_house.hpp"

#include "camrail/wire/cue_convert.hpp"
#include "server/live/stored.pb.h"

namespace camrail {
namespace {

template <typename Message>
void write_house_labels(const Timecode& labels, Message& out) {
  *out.mutable_rate() = to_message(labels.rate());
  out.set_drop_frame(labels.drops_frames());
}

template <typename Message>
Timecode house_labels(const Message& message) {
  return make_timecode(to_frame_rate(message.rate(), "rate"), message.drop_frame() ? "00:00:00;00" : "");
}

}  // namespace

void write_line(const HouseLine& line, stored::HouseLine& out) {
  write_house_labels(line.labels, out);
  out.set_from_ns(line.from_ns);
  out.set_house_ns(line.house_ns);
  out.set_drift(line.drift);
  out.set_gain_ns(line.gain_ns);
  out.set_first_frame(line.first_frame);
  if (line.held) out.set_held(*line.held);
}

HouseLine to_line(const stored::HouseLine& line) {
  return {house_labels(line),
          line.from_ns(),
          line.house_ns(),
          line.drift(),
          line.gain_ns(),
          line.first_frame(),
          line.has_held() ? std::optional(line.held()) : std::nullopt};
}

void write_mark(const HouseMark& mark, stored::HouseMark& out) {
  write_house_labels(mark.labels, out);
  out.set_frame(mark.frame);
  out.set_at_ns(mark.at_ns);
  out.set_speed(mark.speed);
}

HouseMark to_mark(const stored::HouseMark& mark) {
  return {house_labels(mark), mark.frame(), mark.at_ns(), mark.speed()};
}

}  // namespace camrail
