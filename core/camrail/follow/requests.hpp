#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "camrail/document/fields.hpp"

namespace camrail {

/// A connection's encoded requests that have yet to be sent.
struct Requests {
  std::deque<std::string> unsent;
  std::uint64_t last_id = 0;

  /// `call` is a field of `ClientMessage`. Returns the request's id.
  std::uint64_t add(std::uint32_t call, const Encoder& request) {
    unsent.push_back(Encoder().natural(schema::ClientMessage::kId, ++last_id).message(call, request).take());
    return last_id;
  }
};

}  // namespace camrail
