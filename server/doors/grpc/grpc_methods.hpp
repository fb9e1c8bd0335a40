#pragma once

#include <string>
#include <vector>

#include "server/sessions/codec.hpp"

namespace camrail {

/// One method of the gRPC service, as a way of writing the envelopes.
struct GrpcMethod {
  /// "/camrail.v1.Camrail/PutRail".
  std::string path;
  bool many_requests = false;
  bool many_answers = false;
  CodecPtr codec;
};

/// Every method in the schema. One that takes a single request stands for the field of `ClientMessage`
/// with that request's type, so a new call needs no code here.
const std::vector<GrpcMethod>& grpc_methods();

}  // namespace camrail
