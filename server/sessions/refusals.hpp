#pragma once

#include <fmt/core.h>

#include "camrail/document/limits.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail {

// Every door ends a connection in the same words.

inline ApiError too_many_connections(const Limits& limits) {
  return {reason::kTooManyConnections,
          fmt::format("the daemon has its limit of {} connections (--max-connections)", limits.connections)};
}

inline ApiError no_greeting(const Limits& limits) {
  return {reason::kSilentClient,
          fmt::format("no message came within {} s of connecting (--greeting-timeout-s); start with a hello",
                      limits.greeting_s)};
}

inline ApiError unfinished_message(const Limits& limits) {
  return {reason::kSilentClient,
          fmt::format("a message did not come whole within {} s (--message-timeout-s)", limits.message_s)};
}

}  // namespace camrail
