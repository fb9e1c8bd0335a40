#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/byte_buffer.h>

#include <functional>
#include <memory>
#include <optional>

#include "server/doors/grpc/grpc_methods.hpp"
#include "server/doors/grpc/grpc_queue.hpp"
#include "server/sessions/session.hpp"

namespace camrail {

class Service;

/// Carries one gRPC call's bytes to and from a session. On the wire a unary call is a two-way stream with
/// one message each way, so every method is served as such a stream. For the queue's thread only.
class GrpcCall : public std::enable_shared_from_this<GrpcCall> {
 public:
  using Stream = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

  /// `on_over` is called once gRPC has no more use for the call, and may destroy it.
  GrpcCall(Service& service, const GrpcMethod& method, GrpcQueue& queue,
           std::function<void(GrpcCall*)> on_over);

  // What gRPC fills in when a client calls.
  grpc::ServerContext* context() noexcept { return &context_; }
  Stream* stream() noexcept { return &stream_; }

  /// A client has called.
  void start();

  /// Ends the call with `error`, after any write in progress.
  void end(const v1::Error& error);

 private:
  GrpcQueue::Handler handler(void (GrpcCall::*step)(bool));
  void* begin(GrpcQueue::Handler& operation);
  void on_read(bool ok);
  void on_written(bool ok);
  void on_done(bool ok);
  void on_deadline(bool passed);
  void evict(const v1::Error& cause);
  void pump();
  void write(Outgoing message);
  void finish(const grpc::Status& status);
  void close_session();

  Service& service_;
  const GrpcMethod& method_;
  GrpcQueue& queue_;
  std::function<void(GrpcCall*)> on_over_;
  grpc::ServerContext context_;
  Stream stream_{&context_};
  grpc::ByteBuffer input_;
  GrpcQueue::Handler read_ = handler(&GrpcCall::on_read);
  GrpcQueue::Handler written_ = handler(&GrpcCall::on_written);
  GrpcQueue::Handler done_ = handler(&GrpcCall::on_done);
  GrpcQueue::Handler deadline_ = handler(&GrpcCall::on_deadline);
  /// Set while a call waits for its only request.
  std::optional<grpc::Alarm> alarm_;
  /// Null before the call starts and once it is ending.
  std::shared_ptr<Session> session_;
  /// Waits here for a write in progress.
  std::optional<grpc::Status> final_status_;
  int operations_ = 0;
  bool reading_ = false;
  bool writing_ = false;
  bool input_ended_ = false;
  bool ending_ = false;
};

}  // namespace camrail
