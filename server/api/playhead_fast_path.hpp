#pragma once

#include <string>
#include <string_view>

#include "camrail/v1/camrail.pb.h"
#include "server/documents/catalog.hpp"

namespace camrail {

/// The short way for the commonest request: one playhead on the latest revision of a rail. It keeps its two
/// messages from one request to the next, and so allocates nothing. For one thread.
class PlayheadFastPath {
 public:
  /// The answer to an encoded envelope, until the next call. Null for any other request, and for a refusal:
  /// those must go the usual way.
  const v1::ServerMessage* answer(const Catalog& catalog, std::string_view envelope);

 private:
  bool read(std::string_view envelope);

  std::string bytes_;
  v1::ClientMessage request_;
  v1::ServerMessage answer_;
};

}  // namespace camrail
