#include <grpc/support/time.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "camrail/client/connect.hpp"
#include "camrail/document/limits.hpp"
#include "camrail/document/values.hpp"

namespace camrail {
namespace {

std::shared_ptr<grpc::Channel> open_channel(const Address& address, const Credentials& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // A shared pool would make a new client wait out the backoff of one that failed.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // With retries on, gRPC keeps a copy of what is written.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetMaxReceiveMessageSize(static_cast<int>(Limits{}.message_bytes));
  const auto security = address.tls ? grpc::SslCredentials({trusted_certificates(credentials), "", ""})
                                    : grpc::InsecureChannelCredentials();
  return grpc::CreateCustomChannel("dns:///" + address.authority(), security, arguments);
}

/// One `Connect` stream. Each operation's tag is the flag that says it is in progress.
class GrpcTransport final : public Transport {
 public:
  GrpcTransport(Address address, const Credentials& credentials, const std::stop_token& stop)
      : address_(std::move(address)),
        stub_(open_channel(address_, credentials)),
        stream_(stub_.PrepareCall(&context_, "/camrail.v1.Camrail/Connect", &queue_)),
        on_stop_(stop, [this] { context_.TryCancel(); }) {
    if (!credentials.token.empty()) context_.AddMetadata("authorization", "Bearer " + credentials.token);
  }

  ~GrpcTransport() override {
    context_.TryCancel();
    queue_.Shutdown();
    void* tag = nullptr;
    bool ok = false;
    while (queue_.Next(&tag, &ok)) {
    }
  }

  void connect(Deadline deadline) {
    stream_->StartCall(&starting_);
    std::vector<std::string> none;
    while (starting_) {
      if (!handle_event(deadline, none)) throw connect_timed_out(address_);
    }
  }

  void start_write(std::string_view message) override {
    writing_ = true;
    const grpc::Slice slice(message.data(), message.size());
    if (!finishing_) stream_->Write(grpc::ByteBuffer(&slice, 1), &writing_);
  }

  bool writing() const noexcept override { return writing_; }

  bool advance(Deadline deadline, std::vector<std::string>& messages) override {
    if (!reading_) {
      reading_ = true;
      stream_->Read(&incoming_, &reading_);
    }
    return handle_event(deadline, messages);
  }

 private:
  bool handle_event(Deadline deadline, std::vector<std::string>& messages) {
    const std::chrono::nanoseconds left = deadline - std::chrono::steady_clock::now();
    const gpr_timespec wait = gpr_time_from_nanos(std::max<std::int64_t>(left.count(), 0), GPR_TIMESPAN);
    void* tag = nullptr;
    bool ok = false;
    if (queue_.AsyncNext(&tag, &ok, wait) != grpc::CompletionQueue::GOT_EVENT) return false;
    if (tag == &finishing_) throw cause_of_end();
    if (ok) {
      *static_cast<bool*>(tag) = false;
      if (tag == &reading_) messages.push_back(take_incoming());
    } else if (tag != &writing_) {
      finishing_ = true;
      stream_->Finish(&status_, &finishing_);
    }
    return true;
  }

  std::string take_incoming() {
    grpc::Slice whole;
    if (const grpc::Status status = incoming_.DumpToSingleSlice(&whole); !status.ok()) {
      throw connection_lost(address_, status.error_message());
    }
    incoming_.Clear();
    return {whole.begin(), whole.end()};
  }

  Refusal cause_of_end() const {
    const auto& trailers = context_.GetServerTrailingMetadata();
    if (const auto found = trailers.find("camrail-error-bin"); found != trailers.end()) {
      return Refusal(read_fault(Fields({found->second.data(), found->second.size()})));
    }
    // gRPC refuses an oversized message itself, before the daemon sees it.
    if (status_.error_code() == grpc::StatusCode::RESOURCE_EXHAUSTED) {
      return Refusal::too_large(status_.error_message());
    }
    if (starting_) return cannot_connect(address_, status_.error_message());
    return connection_lost(address_, status_.ok() ? "the daemon closed it" : status_.error_message());
  }

  Address address_;
  grpc::CompletionQueue queue_;
  grpc::GenericStub stub_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer incoming_;
  grpc::Status status_;
  bool starting_ = true;
  bool writing_ = false;
  bool reading_ = false;
  bool finishing_ = false;
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace

std::unique_ptr<Transport> connect_grpc(const Address& address, const Credentials& credentials,
                                        Deadline deadline, const std::stop_token& stop) {
  auto transport = std::make_unique<GrpcTransport>(address, credentials, stop);
  transport->connect(deadline);
  return transport;
}

}  // namespace camrail
