// The connection. The typed calls are in client_calls.cpp.
#include "camrail/client/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "camrail/client/connect.hpp"

namespace camrail {
namespace {

using Clock = std::chrono::steady_clock;

/// Stands for any longer timeout, such as `max()`, which would overflow the clock.
constexpr std::chrono::hours kLongestWait{24 * 365};

template <typename Duration>
Deadline after(Duration timeout) {
  return Clock::now() + std::clamp<Duration>(timeout, Duration::zero(), kLongestWait);
}

std::chrono::milliseconds time_until(Deadline deadline) {
  return std::chrono::ceil<std::chrono::milliseconds>(
      std::max(deadline - Clock::now(), Clock::duration::zero()));
}

/// Whether another address would fare no better.
bool is_callers_fault(const ApiError& failure) {
  return failure.is(reason::kInvalidField) || failure.is(reason::kTokenRequired) ||
         failure.is(reason::kBadToken);
}

std::string naming(const std::string& address, const std::string& cause) {
  return cause.find(address) == std::string::npos ? address + ": " + cause : cause;
}

bool is_unasked_error(const v1::ServerMessage& message) { return message.id() == 0 && message.has_error(); }

int answer_field(const v1::ClientMessage& request) {
  if (request.has_watch_playback() || request.has_watch_frames() || request.has_watch_rails() ||
      request.has_watch_node())
    return v1::ServerMessage::kSubscribed;
  return request.request_case();
}

}  // namespace

Client::Client(std::string_view address, ClientOptions options)
    : options_(std::move(options)), inbox_(std::make_unique<std::deque<v1::ServerMessage>>()) {
  const std::vector<Address> doors = as_api_error([&] { return Address::parse_list(address); });
  const std::chrono::milliseconds call_timeout = options_.call_timeout;
  const Deadline last_deadline = after(options_.connect_timeout);
  auto untried = std::ssize(doors);
  std::string causes;
  for (const Address& door : doors) {
    const Deadline deadline = after((last_deadline - Clock::now()) / untried--);
    address_ = door.text();
    try {
      transport_ =
          as_api_error([&] { return connect_door(door, options_.credentials, deadline, options_.stop); });
      // The system takes connections for a daemon that hangs, so the hello is part of each one's share.
      if (doors.size() > 1) options_.call_timeout = std::min(call_timeout, time_until(deadline));
      playheads_per_request_ = std::max(hello().limits().playheads_per_request(), 1U);
      options_.call_timeout = call_timeout;
      return;
    } catch (const ApiError& failure) {
      if (doors.size() == 1 || is_callers_fault(failure) || options_.stop.stop_requested()) throw;
      causes += (causes.empty() ? "" : "; ") + naming(address_, failure.what());
      transport_.reset();
      cause_.reset();
      inbox_->clear();
    }
  }
  throw ApiError(reason::kConnectionFailed, "no address answered: " + causes);
}

Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

std::uint64_t Client::send(v1::ClientMessage request) {
  if (!transport_) throw ApiError(*cause_);
  request.set_id(++last_id_);
  const Deadline deadline = after(options_.call_timeout);
  transport_->start_write(request.SerializeAsString());
  while (transport_->writing()) {
    advance(deadline);
    if (transport_ && transport_->writing() && Clock::now() >= deadline) {
      // Half a message is on the wire, so nothing can follow it.
      end(ApiError(reason::kTimedOut, fmt::format("timed out sending to {}", address_)).error());
    }
    if (!transport_) throw ApiError(*cause_);
  }
  return last_id_;
}

std::optional<v1::ServerMessage> Client::receive(std::chrono::nanoseconds timeout) {
  const Deadline deadline = after(timeout);
  while (inbox_->empty()) {
    if (!advance(deadline)) return std::nullopt;
  }
  v1::ServerMessage message = std::move(inbox_->front());
  inbox_->pop_front();
  return message;
}

v1::ServerMessage Client::call(v1::ClientMessage request) {
  const int field_number = answer_field(request);
  std::size_t next = inbox_->size();
  const std::uint64_t id = send(std::move(request));
  const Deadline deadline = after(options_.call_timeout);
  for (bool late = false;; late = Clock::now() >= deadline) {
    const auto found =
        std::find_if(inbox_->begin() + static_cast<std::ptrdiff_t>(next), inbox_->end(),
                     [&](const auto& message) { return message.id() == id || is_unasked_error(message); });
    if (found != inbox_->end()) {
      v1::ServerMessage answer = std::move(*found);
      inbox_->erase(found);
      if (answer.has_error()) throw ApiError(answer.error());
      if (answer.answer_case() == field_number) return answer;
      throw ApiError(reason::kMalformedMessage, fmt::format("{} gave an answer of the wrong kind", address_));
    }
    if (late) {
      throw ApiError(reason::kTimedOut,
                     fmt::format("no answer from {} within {} ms", address_, options_.call_timeout.count()));
    }
    next = inbox_->size();
    advance(deadline);
  }
}

std::size_t Client::playheads_per_request() { return playheads_per_request_; }

/// Handles one event, if there is one by `deadline`. The end of the connection is an event; only the
/// call after it throws, so that what came before the end is delivered first.
bool Client::advance(Deadline deadline) {
  if (!transport_) throw ApiError(*cause_);
  try {
    std::vector<std::string> arrived;
    if (!transport_->advance(deadline, arrived)) return false;
    for (const std::string& bytes : arrived) {
      v1::ServerMessage message;
      if (!message.ParseFromString(bytes)) {
        throw ApiError(reason::kMalformedMessage,
                       fmt::format("{} sent what is not a ServerMessage", address_));
      }
      cause_ = is_unasked_error(message) ? std::optional(message.error()) : std::nullopt;
      inbox_->push_back(std::move(message));
    }
  } catch (const std::exception& failure) {
    end(to_error(failure));
  }
  return true;
}

void Client::end(const v1::Error& cause) {
  if (!cause_) cause_ = cause;
  transport_.reset();
}

}  // namespace camrail
