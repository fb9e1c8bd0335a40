#include "camrail/service/service.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <random>
#include <thread>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/service/rail_reads.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

/// A larger batch is sampled and encoded by a worker.
constexpr int kLargeBatch = 256;

std::uint64_t random_id() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>(1)(source);
}

bool is_quick(const v1::ClientMessage& request) {
  return request.has_sample() ||
         (request.has_sample_batch() && request.sample_batch().playheads_size() <= kLargeBatch);
}

template <typename Request>
std::optional<std::uint64_t> expected_revision(const Request& request) {
  return request.has_expected_revision() ? std::optional(request.expected_revision()) : std::nullopt;
}

}  // namespace

Service::Service(Store& store, const Limits& limits)
    : limits_(limits),
      clock_id_(random_id()),
      editor_(store, catalog_, limits_),
      store_thread_(1),
      workers_(std::clamp(std::thread::hardware_concurrency(), 3U, 8U)) {}

Service::~Service() { stop(); }

void Service::stop() {
  workers_.stop();
  store_thread_.stop();
}

bool Service::answer_now(const v1::ClientMessage& request, v1::ServerMessage& answer) const {
  if (is_quick(request)) return answer_rail_read(catalog_, limits_, request, answer);
  if (request.has_hello()) *answer.mutable_hello() = hello();
  return request.has_hello();
}

void Service::answer_later(v1::ClientMessage request, const Reply& reply) {
  workers_.post([this, request = std::move(request), reply]() mutable {
    reply.attempt([&] { work_on(request, reply); });
  });
}

void Service::work_on(v1::ClientMessage& request, const Reply& reply) {
  if (request.has_put_rail()) return put_rail(*request.mutable_put_rail(), reply);
  if (request.has_delete_rail()) return delete_rail(request.delete_rail(), reply);
  v1::ServerMessage answer;
  if (!answer_now(request, answer) && !answer_rail_read(catalog_, limits_, request, answer)) {
    throw ApiError(reason::kUnknownRequest,
                   "the message holds no request that camrail " CAMRAIL_VERSION " knows");
  }
  reply.send(std::move(answer));
}

void Service::put_rail(v1::PutRailRequest& request, const Reply& reply) {
  if (!request.has_rail()) throw InvalidInput("rail", "is missing");
  std::string body = request.rail().SerializeAsString();
  auto rail = std::make_shared<BakedRail>(bake(std::move(*request.mutable_rail()), limits_));
  store_thread_.post([this, reply, rail, body = std::move(body), expected = expected_revision(request)] {
    reply.attempt([&] {
      v1::ServerMessage answer;
      *answer.mutable_put_rail()->mutable_info() = editor_.put(std::move(*rail), body, expected)->info;
      reply.send(std::move(answer));
    });
  });
}

void Service::delete_rail(const v1::DeleteRailRequest& request, const Reply& reply) {
  store_thread_.post([this, reply, request] {
    reply.attempt([&] {
      editor_.remove(request.name(), expected_revision(request));
      v1::ServerMessage answer;
      answer.mutable_delete_rail();
      reply.send(std::move(answer));
    });
  });
}

void Service::preload(BakedRail rail) {
  const std::string body = rail.source().SerializeAsString();
  const RailPtr stored = catalog_.find(rail.name());
  if (!stored || stored->source().SerializeAsString() != body)
    editor_.put(std::move(rail), body, std::nullopt);
}

std::shared_ptr<void> Service::admit() {
  const bool full = ++connections_ > limits_.connections;
  std::shared_ptr<void> slot(this, [](Service* service) { --service->connections_; });
  if (full) {
    throw ApiError(reason::kTooManyConnections,
                   fmt::format("the daemon has its limit of {} connections", limits_.connections));
  }
  return slot;
}

v1::HelloResponse Service::hello() const {
  v1::HelloResponse hello;
  hello.set_version(CAMRAIL_VERSION);
  hello.set_clock_id(clock_id_);
  v1::Limits& limits = *hello.mutable_limits();
  limits.set_message_bytes(limits_.message_bytes);
  limits.set_points_per_rail(limits_.points_per_rail);
  limits.set_rails(limits_.rails);
  limits.set_rail_memory_bytes(limits_.rail_memory_bytes);
  limits.set_playheads_per_request(limits_.playheads_per_request);
  limits.set_connections(limits_.connections);
  return hello;
}

}  // namespace camrail
