#include "server/cli/tracking_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <utility>

#include "server/cli/interrupt.hpp"
#include "server/cli/output.hpp"
#include "server/inputs/udp_receiver.hpp"

namespace camrail::cli {
namespace {

constexpr Option kPort{"--port", "N", "The UDP port; default 55555; 0 picks a free one"};
constexpr Option kListen{"--listen", "ADDRESS",
                         "Default 127.0.0.1; 0.0.0.0 for every network, or a multicast group to join"};
constexpr Option kCameraId{"--camera-id", "N", "Only this FreeD camera id or OpenTrackIO source number"};
constexpr Option kSourceId{"--source-id", "ID", "Only this OpenTrackIO source"};
constexpr Option kCount{"--count", "N", "Stop after N samples"};
constexpr Option kDuration{"--duration", "SECONDS",
                           "Stop this long after the first sample, or if none comes in that time"};

constexpr std::int64_t kSecondNs = 1'000'000'000;
constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();
constexpr std::chrono::milliseconds kLookInterval{20};
/// The system starts stamping datagrams a moment after it is asked to. One that came before then counts as
/// new when it is read, and must still be taken.
constexpr std::int64_t kAfterSignalNs = 100'000'000;
// So that junk on the line cannot fill memory or the terminal.
constexpr std::size_t kMostCameras = 512;
constexpr std::size_t kMostCauses = 16;

std::optional<std::int64_t> duration_ns(const Arguments& arguments) {
  const std::optional<double> seconds = arguments.number(kDuration);
  if (!seconds) return std::nullopt;
  if (*seconds <= 0 || *seconds > 1e9) arguments.refuse(kDuration, "above 0 and at most 1e9");
  return std::llround(*seconds * kSecondNs);
}

UdpReceiver open_port(const Arguments& arguments, std::uint16_t port) {
  try {
    return {arguments.text(kListen).value_or("127.0.0.1"), port};
  } catch (const std::invalid_argument&) {
    arguments.refuse(kListen, "an IP address, such as 0.0.0.0");
  }
}

std::string describe(const TrackedCamera& camera, const LineMeter::Reading& reading) {
  std::string text = fmt::format("{}: {} received", camera.name(), reading.packets);
  if (reading.rate_hz > 0) {
    text += fmt::format(", {:.2f} a second, jitter {:.3f} ms, longest gap {:.1f} ms", reading.rate_hz,
                        reading.jitter_s * 1000, reading.longest_gap_s * 1000);
  }
  if (reading.lost) text += fmt::format(", {} lost", *reading.lost);
  if (reading.out_of_order > 0) text += fmt::format(", {} out of order", reading.out_of_order);
  return text;
}

}  // namespace

Command with_line_options(Command command) {
  const auto at = std::ranges::find_if(command.options,
                                       [](const Option& option) { return option.name.starts_with('-'); });
  command.options.insert(at, {kPort, kListen, kCameraId, kSourceId, kCount, kDuration});
  return command;
}

TrackingLine::TrackingLine(const Arguments& arguments)
    : arguments_(arguments),
      port_(arguments.integer(kPort, 0, std::numeric_limits<std::uint16_t>::max()).value_or(kOpenTrackPort)),
      camera_id_(arguments.integer(kCameraId, 0, std::numeric_limits<std::uint32_t>::max())),
      source_id_(plain_id(arguments.text(kSourceId).value_or(""))),
      count_(arguments.integer(kCount, 1).value_or(std::numeric_limits<std::uint64_t>::max())),
      duration_ns_(duration_ns(arguments)) {}

std::uint64_t TrackingLine::listen(const Listener& listener) {
  const UdpReceiver::Time start = std::chrono::steady_clock::now();
  const auto since_start = [&](UdpReceiver::Time time) {
    return std::chrono::nanoseconds(time - start).count();
  };
  UdpReceiver port = open_port(arguments_, port_);
  address_ = port.address();
  catch_signals();
  report("listening on " + address_);

  std::uint64_t counted = 0;
  std::int64_t end_ns = duration_ns_.value_or(kNever);
  std::int64_t report_ns = kSecondNs;
  const auto is_done = [&](std::int64_t now_ns) { return counted == count_ || listener.has_enough(now_ns); };
  while (true) {
    const std::int64_t before_ns = since_start(std::chrono::steady_clock::now());
    const bool stopping = interrupted();
    if (stopping) end_ns = std::min(end_ns, before_ns + kAfterSignalNs);
    const auto datagram = port.receive(before_ns < end_ns ? kLookInterval : std::chrono::milliseconds(0));
    // Time moves with the datagrams, so that those which waited in the queue fall on the right side of the
    // end.
    const std::int64_t now_ns = datagram ? since_start(datagram->arrival) : before_ns;
    if (now_ns >= end_ns) break;
    give_up_segments(now_ns);
    if (now_ns >= report_ns) {
      report_second(listener.report_each_second);
      report_ns = (now_ns / kSecondNs + 1) * kSecondNs;
    }
    const bool had_none = counted == 0;
    for (const TrackedFrame& frame :
         datagram ? take_in(datagram->bytes, datagram->sender, now_ns) : std::vector<TrackedFrame>()) {
      counted += static_cast<std::uint64_t>(listener.on_frame(frame, now_ns));
      if (is_done(now_ns)) break;
    }
    if (had_none && counted > 0 && duration_ns_ && !stopping) end_ns = now_ns + *duration_ns_;
    if (is_done(now_ns)) break;
  }
  report_total();
  return counted;
}

std::vector<TrackedFrame> TrackingLine::take_in(std::string_view datagram, std::string_view sender,
                                                std::int64_t arrival_ns) {
  heard_ = true;
  TrackingReader::Found found = reader_.read(datagram, sender, arrival_ns);
  for (const std::string& cause : found.faults) count_fault(cause);
  for (const TrackedFrame& frame : found.frames) measure(frame, arrival_ns);
  std::erase_if(found.frames, [&](const TrackedFrame& frame) {
    const TrackedCamera camera = camera_of(frame);
    return (camera_id_ && camera.id != camera_id_) || (!source_id_.empty() && camera.source_id != source_id_);
  });
  return std::move(found.frames);
}

void TrackingLine::measure(const TrackedFrame& frame, std::int64_t arrival_ns) {
  const TrackedCamera camera = camera_of(frame);
  if (!cameras_.contains(camera)) {
    if (cameras_.size() == kMostCameras) return;
    if (!camera.source_id.empty() && !is_plain_uuid(camera.source_id))
      report(camera.name() +
             ": its sourceId is not a UUID; it is read here, but other receivers may refuse it");
  }
  std::optional<std::uint16_t> sequence;
  if (const auto* sample = std::get_if<OpenTrackSample>(&frame)) sequence = sample->sequence;
  Meters& meters = cameras_[camera];
  meters.second.add(arrival_ns, sequence);
  meters.total.add(arrival_ns, sequence);
}

void TrackingLine::give_up_segments(std::int64_t now_ns) {
  for (std::size_t left = reader_.give_up(now_ns); left > 0; --left)
    count_fault("a segment came without the rest of its OpenTrackIO sample");
}

void TrackingLine::count_fault(const std::string& cause) {
  Faults& faults = faults_[faults_.size() < kMostCauses || faults_.contains(cause) ? cause : "other causes"];
  ++faults.second;
  ++faults.total;
}

void TrackingLine::report_second(bool in_full) {
  for (auto& [camera, meters] : cameras_) {
    const LineMeter::Reading reading = meters.second.read();
    if (in_full && reading.packets > 0) report(describe(camera, reading));
    meters.second.restart();
  }
  for (auto& [cause, faults] : faults_) {
    const bool is_new = faults.second == faults.total;
    if (faults.second > 0 && (in_full || is_new)) report(fmt::format("{} bad: {}", faults.second, cause));
    faults.second = 0;
  }
  if (!heard_ && !told_of_silence_) report(fmt::format("nothing is coming to {}; still listening", address_));
  told_of_silence_ = !std::exchange(heard_, false);
}

void TrackingLine::report_total() const {
  for (const auto& [camera, meters] : cameras_) report("in all, " + describe(camera, meters.total.read()));
  for (const auto& [cause, faults] : faults_) report(fmt::format("in all, {} bad: {}", faults.total, cause));
}

std::string TrackingLine::silence() const {
  if (!cameras_.empty()) {
    return camera_id_ || !source_id_.empty() ? "no pose came from the chosen camera" : "no sample had a pose";
  }
  if (!faults_.empty()) return fmt::format("nothing that came to {} could be read", address_);
  return fmt::format("nothing came to {}{}", address_,
                     arguments_.has(kListen) ? "" : "; to hear another machine, give --listen 0.0.0.0");
}

}  // namespace camrail::cli
