#pragma once

#include <fmt/core.h>

#include <random>

#include "camrail/wire/cue_convert.hpp"
#include "tests/service/service_test.hpp"

namespace camrail::test {

/// Notes what the service gives an output.
class Tape final : public OutputSender {
 public:
  struct Packet {
    std::int64_t server_ns = 0;
    std::string timecode;
    std::uint32_t sub_frame = 0;
    double time_s = 0;
    std::uint64_t cut = 0;
  };

  void send(const v1::Frame& frame, const Labelling& labelling, std::size_t missed_before) override {
    packets.push_back(
        {frame.server_time_ns(), frame.timecode(), labelling.sub_frame, frame.time_s(), frame.cut()});
    if (keeps_frames) frames.push_back(frame);
    missed += missed_before;
  }
  void report(const SourcePtr& /*source*/, v1::OutputStatus& /*status*/) override {}

  std::vector<Packet> packets;
  bool keeps_frames = true;
  std::vector<v1::Frame> frames;
  std::size_t missed = 0;
};

/// A service with the rail "line", on which x is the time; outputs to tapes; and a timecode generator.
class StageTest : public ServiceTest {
 protected:
  void start_with_line(const Limits& limits = {}, Retention retention = {}) {
    open_output = [this](v1::Output&) { return tapes.emplace_back(std::make_shared<Tape>()); };
    start(limits, retention);
    call("'put_rail': {'rail': {'name': 'line', 'points': [[0, 0], [100, 0]]}}");
  }

  v1::ServerMessage call(const std::string& json) { return LocalClient(*service).call(request(json)); }

  /// Returns the refusal's message, if any.
  std::string order(const std::string& commands, const std::string& more = "") {
    return LocalClient(*service).call(command("line", commands, more)).error().message();
  }
  std::string set(const std::string& settings) { return order("{'configure': {'set': {" + settings + "}}}"); }

  v1::ServerMessage add_output(const std::string& more) {
    return call(fmt::format("'add_output': {{'output': {{'playback': 'line', 'destination': '{}'{}}}}}",
                            tapes.size(), more));
  }

  /// The generator's next frame is `label`, and begins `after_s` from now.
  void cue_signal(const char* rate, const std::string& label, double after_s = 0.013) {
    signal.emplace(*FrameRate::parse(rate), label);
    signal_frame = 0;
    signal_ns = clock.now_ns() + std::llround(after_s * 1e9);
  }

  std::int64_t edge_ns(std::int64_t frame) const {
    return signal_ns + std::llround(signal->rate().time_s(frame) / signal_speed * 1e9);
  }

  v1::HouseTime report(const std::string& label, std::int64_t at_ns) {
    v1::ReportTimecodeRequest frame;
    frame.set_source(v1::HOUSE_SOURCE_LTC);
    frame.set_timecode(label);
    *frame.mutable_rate() = to_message(signal->rate());
    frame.set_at_ns(at_ns + std::uniform_int_distribution(-jitter_ns, jitter_ns)(random_));
    return service->show().house.report({}, frame);
  }

  /// Each frame is reported as it ends, unless the cable is out.
  void run_signal(std::int64_t frames, bool heard = true) {
    for (const std::int64_t end = signal_frame + frames; signal_frame < end; ++signal_frame) {
      run_for(static_cast<double>(edge_ns(signal_frame + 1) - clock.now_ns()) / 1e9);
      if (heard) report(signal->label(signal_frame), edge_ns(signal_frame));
      jobs().settle();
    }
  }

  v1::HouseTime house_time() { return service->show().house.now(); }

  std::vector<std::shared_ptr<Tape>> tapes;
  std::optional<Timecode> signal;
  std::int64_t signal_frame = 0;
  std::int64_t signal_ns = 0;
  double signal_speed = 1;
  std::int64_t jitter_ns = 0;

 private:
  std::mt19937_64 random_{17};
};

}  // namespace camrail::test
