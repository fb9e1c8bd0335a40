#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "camrail/client/client.hpp"
#include "camrail/client/follower_memory.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/source_convert.hpp"
#include "camrail/wire/unknown_fields.hpp"

namespace camrail {
namespace {

using namespace std::chrono_literals;

/// The connection stays this long for the next edit of a run.
constexpr auto kLinger = 1s;
constexpr auto kRetry = 500ms;
/// A page of points takes longer than a probe.
constexpr int kTimeoutsPerFetch = 5;

/// Turns versions into sources, over one connection.
class Loader {
 public:
  Loader(const std::stop_token& stop, const FollowerJob& job)
      : client_(job.address, {.connect_timeout = job.options.silence_timeout,
                              .call_timeout = kTimeoutsPerFetch * job.options.silence_timeout,
                              .stop = stop,
                              .name = job.options.client_name,
                              .credentials = job.options.credentials}) {
    const v1::HelloResponse hello = client_.hello();
    clock_id_ = hello.clock_id();
    limits_.points_per_rail = hello.limits().points_per_rail();
  }

  std::uint64_t clock_id() const noexcept { return clock_id_; }

  /// Takes what rails it can from `held`.
  SourcePtr load(const HeldVersion& wanted, std::span<const SourcePtr> held) {
    if (wanted.clock_id != clock_id_) throw InvalidInput("", "the daemon has restarted since");
    const v1::SourceVersion& version = wanted.version;
    refuse_unknown_fields(version);
    if (version.rails().empty()) {
      return std::make_shared<const Source>(rail(wanted.name, version.revision(), held));
    }
    return to_source(sequence(wanted.name, version.revision()), version.revision(), [&](const auto& name) {
      for (const v1::RailRevision& used : version.rails()) {
        if (used.name() == name) return rail(name, used.revision(), held);
      }
      throw InvalidInput("", fmt::format("the state gives no revision of the rail {}", in_quotes(name)));
    });
  }

 private:
  NamedRail rail(const std::string& name, std::uint64_t revision, std::span<const SourcePtr> held) {
    for (const SourcePtr& source : held) {
      for (const ShotSpec& shot : source->shots()) {
        if (shot.rail.name == name && shot.rail.revision == revision) return shot.rail;
      }
    }
    const BakedRail baked = bake(std::move(*client_.get(name, revision).mutable_rail()), limits_);
    return {name, revision, baked.rail};
  }

  v1::Sequence sequence(const std::string& name, std::uint64_t revision) {
    v1::ClientMessage request;
    request.mutable_get_sequence()->set_name(name);
    request.mutable_get_sequence()->set_revision(revision);
    v1::Sequence shots = client_.call(std::move(request)).get_sequence().sequence();
    refuse_unknown_fields(shots);
    return shots;
  }

  Client client_;
  std::uint64_t clock_id_ = 0;
  Limits limits_;
};

/// Whether the failure lies with the connection or the daemon's load, and not with the version.
bool may_pass(const v1::Error& error) {
  return error.code() == v1::CODE_UNAVAILABLE || error.code() == v1::CODE_DEADLINE_EXCEEDED ||
         error.reason() == reason::kTooManyConnections.word ||
         (error.reason() == reason::kLimitExceeded.word && error.field().empty());
}

/// One version to load, with the sources of the same run of the daemon that are already here.
struct Task {
  std::shared_ptr<HeldVersion> wanted;
  std::vector<SourcePtr> held;
};

/// The newest comes first, as the oldest may be over before it is baked. None if `kLinger` passes.
Task await_task(const std::stop_token& stop, FollowerMemory& memory) {
  Task task;
  std::unique_lock lock(memory.mutex);
  memory.legs_changed.wait_for(lock, stop, kLinger, [&] {
    for (const auto& version : memory.legs.versions()) {
      if (version->loading()) task.wanted = version;
    }
    return task.wanted != nullptr;
  });
  if (!task.wanted) return task;
  for (const auto& version : memory.legs.versions()) {
    if (version->source && version->clock_id == task.wanted->clock_id) task.held.push_back(version->source);
  }
  return task;
}

}  // namespace

void keep_loaded(const std::stop_token& stop, const FollowerJob& job, FollowerMemory& memory) {
  std::unique_ptr<Loader> loader;
  while (!stop.stop_requested()) {
    const Task task = await_task(stop, memory);
    if (!task.wanted) {
      loader.reset();
      continue;
    }
    try {
      if (loader && loader->clock_id() != task.wanted->clock_id) loader.reset();
      if (!loader) loader = std::make_unique<Loader>(stop, job);
      SourcePtr source = loader->load(*task.wanted, task.held);
      const std::lock_guard lock(memory.mutex);
      task.wanted->source = std::move(source);
    } catch (const std::exception& failure) {
      loader.reset();
      std::unique_lock lock(memory.mutex);
      if (may_pass(to_error(failure))) {
        memory.legs_changed.wait_for(lock, stop, kRetry, [] { return false; });
      } else {
        task.wanted->problem = fmt::format("revision {} of {}: {}", task.wanted->version.revision(),
                                           in_quotes(task.wanted->name), failure.what());
      }
    }
  }
}

}  // namespace camrail
