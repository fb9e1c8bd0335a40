#include "server/cli/house_link.hpp"

#include <utility>

#include "server/cli/command.hpp"
#include "server/cli/output.hpp"

namespace camrail::cli {

HouseLink::HouseLink(std::string address, Credentials credentials, const Clock& clock)
    : address_(std::move(address)),
      credentials_(std::move(credentials)),
      clock_(clock),
      due_ns_(clock.now_ns()) {}

std::optional<v1::HouseTime> HouseLink::tend() {
  if (clock_.now_ns() < due_ns_) return std::nullopt;
  try {
    if (!client_) open();
    probe();
    due_ns_ = clock_.now_ns() + estimator_.probe_interval_ns();
    return client_->house_time();
  } catch (const ApiError& failure) {
    lose(failure);
    return std::nullopt;
  }
}

std::optional<v1::HouseTime> HouseLink::send(v1::ReportTimecodeRequest frame, std::int64_t local_ns) {
  if (!client_) return std::nullopt;
  frame.set_at_ns(estimator_.map()->server_ns(local_ns));
  try {
    return client_->report_timecode(std::move(frame));
  } catch (const ApiError& failure) {
    // One of the machines has slept, or the network has held this frame up, so the clocks are measured again.
    if (failure.error().field() == "at_ns") {
      client_.reset();
    } else {
      lose(failure);
    }
    return std::nullopt;
  }
}

void HouseLink::open() {
  // An answer later than this is of no use, and Ctrl-C waits for it.
  constexpr std::chrono::seconds kPatience{2};
  constexpr int kFirstProbes = 8;
  try {
    client_.emplace(address_, ClientOptions{.connect_timeout = kPatience,
                                            .call_timeout = kPatience,
                                            .name = "camrail timecode",
                                            .credentials = credentials_});
  } catch (const ApiError& failure) {
    if (failure.is(reason::kInvalidField)) throw UsageError(failure.what());
    throw;
  }
  // A daemon that has restarted has another clock.
  estimator_ = {};
  for (int i = 0; i < kFirstProbes || !estimator_.map(); ++i) probe();
  estimator_.skip_slew();
  ++connections_;
  if (std::exchange(away_, false)) report("connected to " + printable(address_));
}

void HouseLink::probe() {
  v1::ClientMessage request;
  request.mutable_sync_clock();
  const std::int64_t sent_ns = clock_.now_ns();
  const v1::ServerMessage answer = client_->call(std::move(request));
  const v1::SyncClockResponse& stamps = answer.sync_clock();
  estimator_.add({sent_ns, stamps.server_receive_ns(), stamps.server_send_ns(), clock_.now_ns()});
}

void HouseLink::lose(const ApiError& failure) {
  if (failure.is(reason::kTokenRequired))
    throw std::runtime_error("the daemon needs a token: set CAMRAIL_TOKEN, or give --token-file");
  const v1::Code code = failure.error().code();
  if (code != v1::CODE_UNAVAILABLE && code != v1::CODE_DEADLINE_EXCEEDED &&
      code != v1::CODE_RESOURCE_EXHAUSTED)
    throw ApiError(failure.error());
  constexpr std::int64_t kRetryNs = 250'000'000;
  client_.reset();
  due_ns_ = clock_.now_ns() + kRetryNs;
  if (!std::exchange(away_, true))
    report(printable(failure.what()) + "; trying again until the daemon is there");
}

}  // namespace camrail::cli
