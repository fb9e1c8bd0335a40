#pragma once

#include <string>
#include <string_view>

#include "camrail/v1/camrail.pb.h"
#include "camrail/wire/limits.hpp"

namespace camrail {

/// One message for a client, in its door's encoding.
struct Outgoing {
  std::string bytes;
  /// Set when `bytes` is an encoded `Error` that ends the call, for doors that have a status of their own.
  bool ends_in_error = false;
};

/// How a door's bytes stand for the envelopes. Immutable, so any thread may use it.
class Codec {
 public:
  virtual ~Codec() = default;

  /// Throws at bad bytes, leaving the id in `request` if that much could be read.
  virtual void decode(std::string_view bytes, const Limits& limits, v1::ClientMessage& request) const = 0;

  virtual Outgoing encode(const v1::ServerMessage& answer) const = 0;
};

/// The envelopes as they are.
const Codec& envelope_codec();

}  // namespace camrail
