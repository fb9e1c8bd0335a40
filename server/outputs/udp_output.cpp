#include "server/outputs/udp_output.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <utility>
// Boost 1.74's Asio needs <utility> first.
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <mutex>
#include <system_error>

#include "camrail/link/host_port.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/rail/validate.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/convert.hpp"
#include "server/formats/tracking/opentrackio.hpp"
#include "server/outputs/encoder.hpp"

namespace camrail {
namespace {

using boost::asio::ip::udp;
using boost::system::error_code;

constexpr std::string_view kFreed = "freed://";
constexpr std::string_view kOpenTrack = "opentrackio://";

/// Sockets need one, though nothing here waits, so it is never run.
boost::asio::io_context& context() {
  static boost::asio::io_context shared;
  return shared;
}

class UdpOutput final : public OutputSender {
 public:
  UdpOutput(udp::endpoint destination, std::unique_ptr<PacketEncoder> encoder)
      : destination_(std::move(destination)), encoder_(std::move(encoder)) {}

  void send(const v1::Frame& frame, const Labelling& labelling, std::size_t missed) override {
    const PacketEncoder::Datagram datagram = encoder_->next(frame, labelling);
    const error_code error = transmit(datagram.bytes);
    line_->missed += missed;
    ++(error ? line_->missed : line_->sent);
    if (!error && datagram.clamped) ++line_->clamped;
    error_ = error.value();
  }

  void succeed(const OutputSender& before) override {
    const auto& same = dynamic_cast<const UdpOutput&>(before);
    line_ = same.line_;
    encoder_->succeed(*same.encoder_);
  }

  OutputProgress progress() const override {
    return {line_->sent, line_->missed, line_->clamped, encoder_->angles_rad()};
  }

  void keep_up(const OutputProgress& progress) override {
    line_->sent = progress.sent;
    line_->missed = progress.missed;
    line_->clamped = progress.clamped;
    encoder_->keep_up(progress.angles_rad);
  }

  void report(const SourcePtr& source, v1::OutputStatus& status) override {
    for (std::string& warning : beyond_reach(source)) status.add_warnings(std::move(warning));
    status.set_sent_frames(line_->sent);
    status.set_missed_frames(line_->missed);
    status.set_clamped_frames(line_->clamped);
    if (const int error = error_)
      status.add_warnings("sending fails: " + std::system_category().message(error));
  }

 private:
  /// What goes on through a change of settings, down to the port that it sends from.
  struct Line {
    /// For IPv4, and IPv6.
    std::array<udp::socket, 2> sockets{udp::socket(context()), udp::socket(context())};
    std::atomic<std::uint64_t> sent = 0;
    std::atomic<std::uint64_t> missed = 0;
    std::atomic<std::uint64_t> clamped = 0;
  };

  /// The socket is not connected, so a receiver that is down gives no error. It is opened here, so that a
  /// network which is not up yet is tried again at the next tick.
  error_code transmit(const std::string& bytes) {
    error_code error;
    udp::socket& socket = line_->sockets[destination_.address().is_v4() ? 0 : 1];
    if (!socket.is_open()) {
      socket.open(destination_.protocol(), error);
      if (!error) socket.non_blocking(true, error);
    }
    if (!error) socket.send_to(boost::asio::buffer(bytes), destination_, 0, error);
    return error;
  }

  std::vector<std::string> beyond_reach(const SourcePtr& source) {
    std::unique_lock lock(reach_mutex_);
    if (checked_.lock() == source) return beyond_reach_;
    // It takes milliseconds, for which no one of higher priority must wait.
    lock.unlock();
    std::vector<std::string> warnings = encoder_->beyond_reach(*source);
    lock.lock();
    checked_ = source;
    return beyond_reach_ = std::move(warnings);
  }

  udp::endpoint destination_;
  std::unique_ptr<PacketEncoder> encoder_;
  std::shared_ptr<Line> line_ = std::make_shared<Line>();
  /// The last send's `errno`.
  std::atomic<int> error_ = 0;

  std::mutex reach_mutex_;
  std::weak_ptr<const Source> checked_;
  std::vector<std::string> beyond_reach_;
};

/// An IPv4 address if the name has one, as few receivers listen on IPv6.
udp::endpoint look_up(const HostPort& where) {
  error_code error;
  const auto found = udp::resolver(context()).resolve(where.host, std::to_string(where.port),
                                                      udp::resolver::numeric_service, error);
  if (error) throw InvalidInput("", "has a host that cannot be found: " + error.message());
  auto best = std::find_if(found.begin(), found.end(),
                           [](const auto& one) { return one.endpoint().address().is_v4(); });
  if (best == found.end()) best = found.begin();
  if (best->endpoint().address().is_unspecified())
    throw InvalidInput("", "must name the receiver; this machine is 127.0.0.1");
  return *best;
}

/// Also writes the destination in its one kept form.
udp::endpoint settle_destination(v1::Output& output) try {
  const std::string text = boost::to_lower_copy(output.destination());
  const std::string_view scheme = text.starts_with(kFreed) ? kFreed : kOpenTrack;
  if (!text.starts_with(scheme))
    throw InvalidInput("", "must be freed://HOST:PORT or opentrackio://HOST:PORT");
  udp::endpoint endpoint = look_up(
      HostPort::parse(output.destination().substr(scheme.size()), scheme == kFreed ? 0 : kOpenTrackPort));
  output.set_destination(
      fmt::format("{}{}", scheme, HostPort{endpoint.address().to_string(), endpoint.port()}.authority()));
  return endpoint;
} catch (const InvalidInput& rule) {
  throw InvalidInput("destination", fmt::format("{} {}", in_quotes(output.destination()), rule.what()));
}

Placer placer_of(const v1::Output& output) {
  const Vec3 offset = to_vec3(output.offset_m());
  for (int axis = 0; axis < 3; ++axis)
    check_range(offset[axis], -kMaxCoordinateM, kMaxCoordinateM, fmt::format("offset_m.{}", "xyz"[axis]));
  check_range(output.yaw_deg(), -360, 360, "yaw_deg");
  return Placer({.placement = {.offset = offset, .yaw_deg = output.yaw_deg()}});
}

OutputSenderPtr open_numbered(v1::Output& output, Numbering numbering) {
  const Placer placer = placer_of(output);
  if (!output.has_camera_id()) output.set_camera_id(1);
  udp::endpoint destination = settle_destination(output);
  auto encoder = output.destination().starts_with(kFreed) ? freed_encoder(output, placer)
                                                          : opentrack_encoder(output, placer, numbering);
  return std::make_shared<UdpOutput>(std::move(destination), std::move(encoder));
}

}  // namespace

OutputSenderPtr open_udp_output(v1::Output& output) { return open_numbered(output, Numbering::kCounted); }

OutputSenderPtr open_cluster_output(v1::Output& output) { return open_numbered(output, Numbering::kByTick); }

}  // namespace camrail
