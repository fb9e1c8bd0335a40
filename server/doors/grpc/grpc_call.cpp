#include "server/doors/grpc/grpc_call.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <chrono>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/sessions/refusals.hpp"

namespace camrail {
namespace {

/// gRPC gives "ipv4:10.0.0.7:51234" or "ipv6:%5B::1%5D:51234".
std::string peer_address(const grpc::ServerContext& context) {
  std::string address = context.peer();
  address.erase(0, address.find(':') + 1);
  boost::replace_first(address, "%5B", "[");
  boost::replace_first(address, "%5D", "]");
  return "grpc://" + address;
}

std::string_view authorization(const grpc::ServerContext& context) {
  const auto found = context.client_metadata().find("authorization");
  if (found == context.client_metadata().end()) return {};
  return {found->second.data(), found->second.size()};
}

/// A long request in gRPC's own pieces, which a worker joins.
class GrpcRequest final : public Incoming {
 public:
  GrpcRequest(grpc::ByteBuffer& pieces, Charge charge) : size_(pieces.Length()), charge_(std::move(charge)) {
    pieces_.Swap(&pieces);
    charge_.resize(2 * size_);
  }

  std::size_t size() const noexcept override { return size_; }

  std::string_view bytes() override {
    if (pieces_.Valid() && pieces_.DumpToSingleSlice(&whole_).ok()) pieces_.Clear();
    return {reinterpret_cast<const char*>(whole_.begin()), whole_.size()};
  }

 private:
  std::size_t size_;
  Charge charge_;
  grpc::ByteBuffer pieces_;
  grpc::Slice whole_;
};

/// A long answer is lent to gRPC, with its charge, for as long as that needs it.
grpc::Slice slice_of(Outgoing message) {
  if (message.bytes.size() <= Session::kLongRequestBytes) return {message.bytes};
  auto* lent = new Outgoing(std::move(message));
  return {lent->bytes.data(), lent->bytes.size(), [](void* done) { delete static_cast<Outgoing*>(done); },
          lent};
}

}  // namespace

GrpcCall::GrpcCall(Service& service, const GrpcMethod& method, GrpcQueue& queue,
                   std::function<void(GrpcCall*)> on_over)
    : service_(service), method_(method), queue_(queue), on_over_(std::move(on_over)) {
  context_.AsyncNotifyWhenDone(begin(done_));
}

GrpcQueue::Handler GrpcCall::handler(void (GrpcCall::*step)(bool)) {
  return [this, step](bool ok) {
    const auto self = shared_from_this();
    (this->*step)(ok);
    if (--operations_ == 0) on_over_(this);
  };
}

void* GrpcCall::begin(GrpcQueue::Handler& operation) {
  ++operations_;
  return &operation;
}

void GrpcCall::start() {
  const auto wake = [&queue = queue_, weak = weak_from_this()] {
    queue.post([weak] {
      const auto self = weak.lock();
      if (!self || !self->session_) return;
      if (const auto eviction = self->session_->outbox().woken()) return self->evict(*eviction);
      self->pump();
    });
  };
  if (ending_) return;
  const std::string address = peer_address(context_);
  try {
    const GrantPtr grant = service_.access().grant_for_header(authorization(context_));
    session_ = service_.open_session({address, method_.codec, wake, grant});
  } catch (const ApiError& refusal) {
    service_.connections().turn_away(address, refusal.error());
    return end(refusal.error());
  }
  if (method_.many_requests) {
    // Some clients wait for the headers before they send on a stream.
    writing_ = true;
    stream_.SendInitialMetadata(begin(written_));
  } else {
    const auto due = std::chrono::system_clock::now() + std::chrono::seconds(service_.limits().message_s);
    alarm_.emplace().Set(queue_.get(), due, begin(deadline_));
  }
  pump();
}

void GrpcCall::on_read(bool ok) {
  reading_ = false;
  alarm_.reset();
  if (!session_) return;
  input_ended_ = !ok || !method_.many_requests;
  grpc::Slice bytes;
  if (ok && input_.Length() > Session::kLongRequestBytes) {
    try {
      session_->receive(std::make_shared<GrpcRequest>(input_, session_->new_charge()));
    } catch (const ApiError& refusal) {
      return end(refusal.error());
    }
  } else if (ok && (input_.TrySingleSlice(&bytes).ok() || input_.DumpToSingleSlice(&bytes).ok())) {
    input_.Clear();
    session_->receive({reinterpret_cast<const char*>(bytes.begin()), bytes.size()});
  } else if (!method_.many_requests) {
    return end(ApiError(reason::kMalformedMessage, "the call ended without a request").error());
  }
  pump();
}

void GrpcCall::on_written(bool ok) {
  writing_ = false;
  if (final_status_) return finish(*std::exchange(final_status_, std::nullopt));
  if (!ok) close_session();
  pump();
}

void GrpcCall::on_done(bool /*ok*/) { close_session(); }

void GrpcCall::on_deadline(bool passed) {
  if (!passed || !session_ || input_ended_) return;
  const ApiError cause = unfinished_message(service_.limits());
  std::exchange(session_, nullptr)->close(cause.error());
  end(cause.error());
}

void GrpcCall::pump() {
  if (!session_) return;
  session_->resume();
  if (!writing_) {
    if (auto message = session_->outbox().take()) {
      write(std::move(*message));
    } else if (input_ended_ && session_->outbox().subscriptions() == 0 && session_->settled()) {
      finish(grpc::Status::OK);
    }
  }
  if (session_ && !reading_ && !input_ended_ && session_->wants_input()) {
    reading_ = true;
    stream_.Read(&input_, begin(read_));
  }
}

void GrpcCall::write(Outgoing message) {
  if (message.kind == Outgoing::Kind::kError) {
    v1::Error error;
    error.ParseFromString(message.bytes);
    return end(error);
  }
  const grpc::Slice slice = slice_of(std::move(message));
  const grpc::ByteBuffer buffer(&slice, 1);
  writing_ = true;
  if (method_.many_answers) return stream_.Write(buffer, begin(written_));
  close_session();
  stream_.WriteAndFinish(buffer, {}, grpc::Status::OK, begin(written_));
}

void GrpcCall::end(const v1::Error& error) {
  if (ending_) return;
  context_.AddTrailingMetadata("camrail-error-bin", error.SerializeAsString());
  finish({static_cast<grpc::StatusCode>(error.code()), error.message()});
}

void GrpcCall::evict(const v1::Error& cause) {
  // A write to a client that has stopped reading never ends, and the status cannot pass it.
  if (writing_) context_.TryCancel();
  end(cause);
}

void GrpcCall::finish(const grpc::Status& status) {
  close_session();
  if (std::exchange(writing_, true)) {
    final_status_ = status;
  } else {
    stream_.Finish(status, begin(written_));
  }
}

void GrpcCall::close_session() {
  ending_ = true;
  alarm_.reset();
  if (session_) std::exchange(session_, nullptr)->close();
}

}  // namespace camrail
