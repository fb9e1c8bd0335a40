#include "server/cluster/etcd.hpp"

#include <fmt/core.h>
#include <grpc/support/time.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "camrail/wire/small_file.hpp"
#include "server/cluster/time.hpp"

namespace camrail::cluster {
namespace {

gpr_timespec span_of(std::int64_t ns) {
  return gpr_time_from_nanos(std::max<std::int64_t>(ns, 0), GPR_TIMESPAN);
}

std::string pem_of(const std::filesystem::path& file) { return file.empty() ? "" : read_small_file(file); }

grpc::ByteBuffer buffer_of(const google::protobuf::Message& message) {
  const grpc::Slice slice(message.SerializeAsString());
  return {&slice, 1};
}

bool parse_buffer(const grpc::ByteBuffer& buffer, google::protobuf::Message& message) {
  grpc::Slice whole;
  return buffer.DumpToSingleSlice(&whole).ok() &&
         message.ParseFromArray(whole.begin(), static_cast<int>(whole.size()));
}

/// One call, with a queue of its own.
struct Attempt {
  explicit Attempt(const std::shared_ptr<grpc::Channel>& channel) : stub(channel) {
    // A member that has lost the others then says so at once.
    context.AddMetadata("hasleader", "true");
  }
  Attempt(const Attempt&) = delete;
  ~Attempt() {
    context.TryCancel();
    queue.Shutdown();
    while (queue.Next(&tag, &ok)) continue;
  }

  bool next() { return queue.Next(&tag, &ok) && ok; }

  grpc::CompletionQueue queue;
  grpc::GenericStub stub;
  grpc::ClientContext context;
  grpc::ByteBuffer incoming;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
  void* tag = nullptr;
  bool ok = false;
};

/// Whether another member, or a later try, may do better.
bool is_passing(const grpc::Status& status) {
  const grpc::StatusCode code = status.error_code();
  return code == grpc::UNAVAILABLE || code == grpc::DEADLINE_EXCEEDED || code == grpc::CANCELLED ||
         code == grpc::UNKNOWN || code == grpc::INTERNAL;
}

}  // namespace

Etcd::Etcd(const ClusterOptions& options)
    : members_(options.etcd),
      credentials_(options.etcd_tls ? grpc::SslCredentials({pem_of(options.etcd_ca), pem_of(options.etcd_key),
                                                            pem_of(options.etcd_certificate)})
                                    : grpc::InsecureChannelCredentials()) {}

Etcd::Line Etcd::line() {
  const std::lock_guard lock(mutex_);
  if (line_.channel) return line_;
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Each line is a new socket, so neither gRPC's back-off nor TCP's outlasts an outage.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetMaxReceiveMessageSize(-1);
  line_.channel =
      grpc::CreateCustomChannel("dns:///" + members_[line_.turn % members_.size()], credentials_, arguments);
  return line_;
}

void Etcd::move_on(const Line& failed) {
  const std::lock_guard lock(mutex_);
  if (line_.turn == failed.turn) line_ = {nullptr, failed.turn + 1};
}

void Etcd::call(const char* method, const google::protobuf::Message& request, Patience patience,
                google::protobuf::Message& answer) {
  constexpr std::chrono::milliseconds kPause{50};
  const std::int64_t end_ns = steady_ns() + patience.whole_ns;
  const grpc::ByteBuffer outgoing = buffer_of(request);
  for (std::size_t tries = 1;; ++tries) {
    const Line used = line();
    Attempt attempt(used.channel);
    attempt.context.set_deadline(gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                                              span_of(std::min(patience.attempt_ns, end_ns - steady_ns()))));
    grpc::Status status;
    const auto reader = attempt.stub.PrepareUnaryCall(&attempt.context, method, outgoing, &attempt.queue);
    reader->StartCall();
    reader->Finish(&attempt.incoming, &status, &attempt);
    attempt.next();
    if (status.ok() && parse_buffer(attempt.incoming, answer)) return;
    if (!is_passing(status)) throw StoreError("etcd refused: " + status.error_message());
    move_on(used);
    if (tries % members_.size() == 0) std::this_thread::sleep_for(kPause);
    if (given_up_ || steady_ns() >= end_ns) {
      throw NoQuorum(fmt::format("etcd at {} did not answer ({})", members_[used.turn % members_.size()],
                                 status.error_message()));
    }
  }
}

etcd::Outcome Etcd::run(const etcd::Transaction& transaction, Patience patience) {
  etcd::Outcome outcome;
  call("/etcdserverpb.KV/Txn", transaction, patience, outcome);
  return outcome;
}

etcd::Lease Etcd::grant(std::int64_t ttl_s, Patience patience) {
  etcd::Grant request;
  request.set_ttl_s(ttl_s);
  etcd::Lease lease;
  call("/etcdserverpb.Lease/LeaseGrant", request, patience, lease);
  return lease;
}

etcd::Lease Etcd::keep_alive(std::int64_t lease, Patience patience) {
  etcd::LeaseId request;
  request.set_id(lease);
  etcd::Lease kept;
  // It is a stream, of which one message each way looks just like a plain call.
  call("/etcdserverpb.Lease/LeaseKeepAlive", request, patience, kept);
  return kept;
}

void Etcd::revoke(std::int64_t lease, Patience patience) {
  etcd::LeaseId request;
  request.set_id(lease);
  etcd::Lease none;
  call("/etcdserverpb.Lease/LeaseRevoke", request, patience, none);
}

void Etcd::compact(std::int64_t revision, Patience patience) {
  etcd::Compaction request;
  request.set_revision(revision);
  etcd::Outcome none;
  call("/etcdserverpb.KV/Compact", request, patience, none);
}

void Etcd::watch(const std::string& prefix, std::int64_t revision,
                 const std::function<bool(etcd::Events&)>& take) {
  const Line used = line();
  Attempt attempt(used.channel);
  // A member that is frozen says nothing, which only the other calls can notice.
  const auto await = [&] {
    for (etcd::Events none; line().turn == used.turn && take(none);) {
      if (attempt.queue.AsyncNext(&attempt.tag, &attempt.ok, span_of(100 * kMs)) ==
          grpc::CompletionQueue::GOT_EVENT)
        return attempt.ok;
    }
    return false;
  };
  etcd::Watch request;
  request.mutable_create()->set_key(prefix);
  request.mutable_create()->set_range_end(end_of(prefix));
  request.mutable_create()->set_start_revision(revision);
  attempt.stream = attempt.stub.PrepareCall(&attempt.context, "/etcdserverpb.Watch/Watch", &attempt.queue);
  attempt.stream->StartCall(&attempt);
  if (!await()) return;
  attempt.stream->Write(buffer_of(request), &attempt);
  if (!await()) return;
  for (etcd::Events events;;) {
    attempt.stream->Read(&attempt.incoming, &attempt);
    if (!await() || !parse_buffer(attempt.incoming, events) || events.canceled() || !take(events)) return;
  }
}

void require_unchanged(etcd::Transaction& transaction, const std::string& key, std::int64_t revision) {
  constexpr int kByModRevision = 2;
  etcd::Unchanged& condition = *transaction.add_conditions();
  condition.set_target(kByModRevision);
  condition.set_key(key);
  condition.set_mod_revision(revision);
}

etcd::Operation put_key(std::string key, std::string value, std::int64_t lease) {
  etcd::Operation operation;
  operation.mutable_put()->set_key(std::move(key));
  operation.mutable_put()->set_value(std::move(value));
  operation.mutable_put()->set_lease(lease);
  return operation;
}

etcd::Operation get_keys(std::string key, std::string end) {
  etcd::Operation operation;
  operation.mutable_range()->set_key(std::move(key));
  operation.mutable_range()->set_range_end(std::move(end));
  return operation;
}

etcd::Operation delete_keys(std::string key, std::string end) {
  etcd::Operation operation;
  operation.mutable_remove()->set_key(std::move(key));
  operation.mutable_remove()->set_range_end(std::move(end));
  return operation;
}

std::string end_of(std::string prefix) {
  ++prefix.back();
  return prefix;
}

}  // namespace camrail::cluster
