#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

namespace camrail {

/// `grpc.health.v1.Health`, without `Watch`, which the standard lets a server leave out.
///
/// gRPC's own would start the callback API's threads. They wake every second, and take turns with the queue's
/// thread at polling the sockets, which costs each playhead a change of thread.
std::unique_ptr<grpc::Service> health_service();

}  // namespace camrail
