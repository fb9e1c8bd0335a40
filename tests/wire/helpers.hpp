#pragma once

#include <exception>
#include <string_view>

#include "camrail/v1/rail.pb.h"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/json.hpp"

namespace camrail {

template <typename Message = v1::Rail>
Message from_json(std::string_view text) {
  Message message;
  read_json(text, message);
  return message;
}

/// What `action` throws, as the API would report it; empty if it throws nothing.
template <typename Action>
v1::Error failure_of(Action action) {
  try {
    action();
  } catch (const std::exception& failure) {
    return to_error(failure);
  }
  return {};
}

}  // namespace camrail
