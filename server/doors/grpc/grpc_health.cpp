#include "server/doors/grpc/grpc_health.hpp"

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/method_handler.h>

#include "grpc/health/v1/health.pb.h"

namespace camrail {
namespace {

using Request = grpc::health::v1::HealthCheckRequest;
using Response = grpc::health::v1::HealthCheckResponse;

/// What gRPC's generator would write for one synchronous method.
class Health final : public grpc::Service {
 public:
  Health() {
    using Base = google::protobuf::MessageLite;
    AddMethod(new grpc::internal::RpcServiceMethod(
        "/grpc.health.v1.Health/Check", grpc::internal::RpcMethod::NORMAL_RPC,
        new grpc::internal::RpcMethodHandler<Health, Request, Response, Base, Base>(check, this)));
  }

 private:
  static grpc::Status check(Health* /*service*/, grpc::ServerContext* /*context*/, const Request* request,
                            Response* response) {
    if (!request->service().empty() && request->service() != "camrail.v1.Camrail") {
      return {grpc::StatusCode::NOT_FOUND, "the only service is camrail.v1.Camrail"};
    }
    response->set_status(Response::SERVING);
    return grpc::Status::OK;
  }
};

}  // namespace

std::unique_ptr<grpc::Service> health_service() { return std::make_unique<Health>(); }

}  // namespace camrail
