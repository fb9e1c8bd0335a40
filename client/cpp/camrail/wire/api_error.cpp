#include "camrail/wire/api_error.hpp"

#include <new>
#include <utility>

namespace camrail {

ApiError::ApiError(Reason reason, std::string message, std::string field) {
  error_.set_code(reason.code);
  error_.set_reason(reason.word);
  error_.set_field(std::move(field));
  error_.set_message(std::move(message));
}

ApiError::ApiError(v1::Error error) : error_(std::move(error)) {}

v1::Error to_error(const std::exception& failure) {
  if (const auto* api = dynamic_cast<const ApiError*>(&failure)) return api->error();
  Fault fault = fault_of(failure);
  if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) {
    fault.message += "; a daemon stays within --max-rail-memory-bytes, if that is set low enough";
  }
  return ApiError({static_cast<v1::Code>(fault.code), fault.reason.c_str()}, std::move(fault.message),
                  std::move(fault.field))
      .error();
}

}  // namespace camrail
