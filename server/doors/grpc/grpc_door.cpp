#include "server/doors/grpc/grpc_door.hpp"

#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <pthread.h>

#include <chrono>
#include <future>
#include <stdexcept>
#include <thread>
#include <unordered_map>

#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/doors/grpc/grpc_call.hpp"
#include "server/doors/grpc/grpc_credentials.hpp"
#include "server/doors/grpc/grpc_health.hpp"
#include "server/doors/grpc/lent_sockets.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

constexpr std::chrono::milliseconds kShutdownGrace{200};

/// What gRPC's generator would write for raw, asynchronous methods.
class RawService final : public grpc::Service {
 public:
  RawService() {
    int index = 0;
    for (const GrpcMethod& method : grpc_methods()) {
      AddMethod(new grpc::internal::RpcServiceMethod(method.path.c_str(),
                                                     grpc::internal::RpcMethod::BIDI_STREAMING, nullptr));
      MarkMethodRaw(index++);
    }
  }

  using grpc::Service::RequestAsyncBidiStreaming;
};

void configure(grpc::ServerBuilder& builder, const Limits& limits) {
  builder.SetMaxReceiveMessageSize(static_cast<int>(limits.message_bytes));
  // gRPC takes in a whole message before it checks the size, so its buffers need a bound of their own.
  // Each open reflection stream holds a thread.
  constexpr int kMostThreads = 64;
  builder.SetResourceQuota(grpc::ResourceQuota()
                               .Resize(std::max({limits.rail_memory_bytes / 4, 4 * limits.message_bytes,
                                                 MemoryAccount::kReserveBytes}))
                               .SetMaxThreads(kMostThreads));
  // By default a client that pings more often than every five minutes is thrown out.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 500);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
                             static_cast<int>(1000 * limits.greeting_s));
  // A socket with no call is closed politely, and a stock client connects again when it needs to.
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, static_cast<int>(1000 * limits.message_s));
}

}  // namespace

class GrpcDoor::Server {
 public:
  Server(Service& service, const std::optional<TlsIdentity>& identity) : service_(service) {
    gpr_set_log_function(
        [](gpr_log_func_args* entry) { write_log(LogLevel::kDebug, in_quotes(entry->message)); });
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();

    grpc::ServerBuilder builder;
    configure(builder, service.limits());
    builder.RegisterService(&methods_);
    builder.RegisterService(health_.get());
    if (identity) tls_ = std::make_shared<RenewableCredentials>(*identity);
    acceptor_ = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        tls_ ? tls_ : grpc::InsecureServerCredentials());
    queue_ = std::make_unique<GrpcQueue>(builder.AddCompletionQueue());
    server_ = builder.BuildAndStart();
    if (!server_) throw std::runtime_error("cannot start the gRPC server");

    waiting_.resize(grpc_methods().size());
    for (std::size_t method = 0; method < waiting_.size(); ++method) await_call(method);
    thread_ = std::thread([this] {
      MemoryAccount::never_free_on_this_thread();
      queue_->run();
    });
    ::pthread_setname_np(thread_.native_handle(), "camrail-grpc");
  }

  ~Server() {
    queue_->post([this] {
      stopping_ = true;
      for (const auto& call : calls_) call.second->end(shutting_down());
    });
    const auto shutdown = std::async(
        std::launch::async, [this] { server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace); });
    // Even past its deadline, gRPC waits for a write to a client that has stopped reading.
    if (shutdown.wait_for(2 * kShutdownGrace) == std::future_status::timeout) sockets_.cut();
    shutdown.wait();
    queue_->post([this] {
      stopped_ = true;
      shut_down_if_idle();
    });
    thread_.join();
    server_.reset();
  }

  void renew(const TlsIdentity& identity) { tls_->renew(identity); }

  void adopt(int descriptor) {
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection;
    connection.fd = descriptor;
    sockets_.add(descriptor);
    acceptor_->HandleNewConnection(&connection);
  }

 private:
  /// A call that no client has made yet.
  struct Waiting {
    std::shared_ptr<GrpcCall> call;
    GrpcQueue::Handler on_called;
  };

  static v1::Error shutting_down() {
    return ApiError(reason::kShuttingDown, "the daemon is stopping").error();
  }

  void await_call(std::size_t method) {
    Waiting& waiting = waiting_[method];
    waiting.call =
        std::make_shared<GrpcCall>(service_, grpc_methods()[method], *queue_, [this](GrpcCall* over) {
          calls_.erase(over);
          shut_down_if_idle();
        });
    waiting.on_called = [this, method](bool ok) { on_called(method, ok); };
    methods_.RequestAsyncBidiStreaming(static_cast<int>(method), waiting.call->context(),
                                       waiting.call->stream(), queue_->get(), queue_->get(),
                                       &waiting.on_called);
  }

  void on_called(std::size_t method, bool ok) {
    const std::shared_ptr<GrpcCall> call = std::move(waiting_[method].call);
    if (!ok) return shut_down_if_idle();
    calls_.emplace(call.get(), call);
    if (stopping_) return call->end(shutting_down());
    await_call(method);
    call->start();
  }

  void shut_down_if_idle() {
    const bool waiting =
        std::any_of(waiting_.begin(), waiting_.end(), [](const Waiting& one) { return one.call; });
    if (stopped_ && !waiting && calls_.empty()) queue_->shut_down();
  }

  Service& service_;
  std::shared_ptr<RenewableCredentials> tls_;
  RawService methods_;
  std::unique_ptr<grpc::Service> health_ = health_service();
  std::unique_ptr<GrpcQueue> queue_;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor_;
  std::unique_ptr<grpc::Server> server_;
  LentSockets sockets_;
  std::thread thread_;
  // The rest belong to the queue's thread.
  std::vector<Waiting> waiting_;
  std::unordered_map<GrpcCall*, std::shared_ptr<GrpcCall>> calls_;
  bool stopping_ = false;
  bool stopped_ = false;
};

GrpcDoor::GrpcDoor(Service& service, const std::optional<TlsIdentity>& identity)
    : server_(std::make_unique<Server>(service, identity)) {}

GrpcDoor::~GrpcDoor() = default;

void GrpcDoor::renew(const TlsIdentity& identity) { server_->renew(identity); }

void GrpcDoor::adopt(int descriptor) { server_->adopt(descriptor); }

}  // namespace camrail
