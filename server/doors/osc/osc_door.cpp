#include "server/doors/osc/osc_door.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/doors/net/listener.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

/// No UDP datagram is longer.
constexpr std::size_t kDatagramBytes = 65536;
constexpr std::size_t kMostDesks = 64;
constexpr std::size_t kMostRefusalsPerSecond = 10;

/// Such as "osc://10.0.0.7".
std::string sender_text(const osc::Udp::endpoint& source) {
  const std::string text = osc::address_text(source);
  return "osc://" + text.substr(0, text.rfind(':'));
}

}  // namespace

OscDoor::OscDoor(asio::io_context& loop, Service& service, const osc::Udp::endpoint& endpoint,
                 osc::Senders senders, const std::vector<std::string>& feedback)
    : loop_(loop), service_(service), senders_(std::move(senders)), socket_(loop), buffer_(kDatagramBytes) {
  try {
    socket_ = osc::Udp::socket(loop, endpoint);
  } catch (const boost::system::system_error& failure) {
    throw cannot_listen(osc::address_text(endpoint), "--osc-port", failure.code());
  }
  if (!feedback.empty()) feedback_.emplace(loop, service, feedback);
  receive();
}

std::string OscDoor::address() const { return osc::address_text(socket_.local_endpoint()); }

void OscDoor::receive() {
  socket_.async_receive_from(asio::buffer(buffer_), source_, [this](ErrorCode error, std::size_t count) {
    if (error == asio::error::operation_aborted) return;
    if (!error) take({buffer_.data(), count}, sender_text(source_));
    receive();
  });
}

void OscDoor::take(std::string_view datagram, const std::string& sender) {
  if (!senders_.allow(source_.address())) {
    return refuse(sender,
                  {"", ApiError(reason::kForbiddenSender, "it is not listed in --osc-allow").error()});
  }
  for (osc::Reading& reading : osc::read_datagram(datagram)) {
    auto* request = std::get_if<osc::Request>(&reading);
    if (request == nullptr) {
      refuse(sender, std::get<osc::Refusal>(reading));
      continue;
    }
    const std::string address = request->address;
    try {
      osc::SenderQueue& desk = desk_of(sender);
      // First, so that no marker is missed.
      if (feedback_) feedback_->watch(request->playback);
      desk.submit(std::move(*request));
    } catch (const ApiError& no_room) {
      refuse(sender, {address, no_room.error()});
    }
  }
}

osc::SenderQueue& OscDoor::desk_of(const std::string& sender) {
  if (!seats_.contains(sender)) {
    if (seats_.size() == kMostDesks) drop_quietest_desk();
    auto desk = std::make_unique<osc::SenderQueue>(
        osc::LocalConnection::open(loop_, service_, sender),
        [this, sender](const osc::Refusal& refusal) { refuse(sender, refusal); });
    seats_[sender].desk = std::move(desk);
  }
  Seat& seat = seats_.at(sender);
  seat.heard = ++requests_;
  return *seat.desk;
}

/// A desk that has no control loses nothing by it: its next message makes it a client again.
void OscDoor::drop_quietest_desk() {
  seats_.erase(std::ranges::min_element(seats_, {}, [](const auto& entry) {
    return std::pair(entry.second.desk->claims_control(), entry.second.heard);
  }));
}

void OscDoor::refuse(const std::string& sender, const osc::Refusal& refusal) {
  if (const auto now = std::chrono::steady_clock::now(); now >= told_until_) {
    told_until_ = now + std::chrono::seconds(1);
    told_.clear();
  }
  const std::string text =
      fmt::format("{} from {}: {}", refusal.address.empty() ? "a datagram" : in_quotes(refusal.address),
                  sender, refusal.error.message());
  if (told_.size() == kMostRefusalsPerSecond || !told_.insert(text).second) {
    ++untold_;
    return;
  }
  if (untold_ > 0) log_warning("refused {} more OSC messages", std::exchange(untold_, 0));
  log_warning("refused {}", text);
  if (feedback_) feedback_->send_error(text, refusal.error.reason());
}

}  // namespace camrail
