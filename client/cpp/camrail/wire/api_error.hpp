#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "camrail/document/refusal.hpp"
#include "camrail/v1/error.pb.h"

namespace camrail {

/// A stable word for programs, with its status code. docs/protocol.md lists them all.
struct Reason {
  v1::Code code;
  const char* word;
};

namespace reason {
inline constexpr Reason kMalformedMessage{v1::CODE_INVALID_ARGUMENT, "MALFORMED_MESSAGE"};
inline constexpr Reason kInvalidField{v1::CODE_INVALID_ARGUMENT, "INVALID_FIELD"};
inline constexpr Reason kUnknownRequest{v1::CODE_UNIMPLEMENTED, "UNKNOWN_REQUEST"};
inline constexpr Reason kRailNotFound{v1::CODE_NOT_FOUND, "RAIL_NOT_FOUND"};
inline constexpr Reason kRevisionNotFound{v1::CODE_NOT_FOUND, "REVISION_NOT_FOUND"};
inline constexpr Reason kSequenceNotFound{v1::CODE_NOT_FOUND, "SEQUENCE_NOT_FOUND"};
inline constexpr Reason kPlaybackNotFound{v1::CODE_NOT_FOUND, "PLAYBACK_NOT_FOUND"};
inline constexpr Reason kCommandNotFound{v1::CODE_NOT_FOUND, "COMMAND_NOT_FOUND"};
inline constexpr Reason kSubscriptionNotFound{v1::CODE_NOT_FOUND, "SUBSCRIPTION_NOT_FOUND"};
inline constexpr Reason kOutputNotFound{v1::CODE_NOT_FOUND, "OUTPUT_NOT_FOUND"};
inline constexpr Reason kNoteNotFound{v1::CODE_NOT_FOUND, "NOTE_NOT_FOUND"};
inline constexpr Reason kTakeNotFound{v1::CODE_NOT_FOUND, "TAKE_NOT_FOUND"};
inline constexpr Reason kSetNotFound{v1::CODE_NOT_FOUND, "SET_NOT_FOUND"};
inline constexpr Reason kRouteNotFound{v1::CODE_NOT_FOUND, "ROUTE_NOT_FOUND"};
inline constexpr Reason kForbiddenSite{v1::CODE_PERMISSION_DENIED, "FORBIDDEN_SITE"};
inline constexpr Reason kForbiddenSender{v1::CODE_PERMISSION_DENIED, "FORBIDDEN_SENDER"};
inline constexpr Reason kViewOnly{v1::CODE_PERMISSION_DENIED, "VIEW_ONLY"};
inline constexpr Reason kTokenRequired{v1::CODE_UNAUTHENTICATED, "TOKEN_REQUIRED"};
inline constexpr Reason kBadToken{v1::CODE_UNAUTHENTICATED, "BAD_TOKEN"};
inline constexpr Reason kTlsFailed{v1::CODE_UNAUTHENTICATED, "TLS_FAILED"};
inline constexpr Reason kSilentClient{v1::CODE_DEADLINE_EXCEEDED, "SILENT_CLIENT"};
inline constexpr Reason kDeleted{v1::CODE_NOT_FOUND, "DELETED"};
inline constexpr Reason kNameTaken{v1::CODE_ALREADY_EXISTS, "NAME_TAKEN"};
inline constexpr Reason kRailInUse{v1::CODE_FAILED_PRECONDITION, "RAIL_IN_USE"};
inline constexpr Reason kPlaybackInUse{v1::CODE_FAILED_PRECONDITION, "PLAYBACK_IN_USE"};
inline constexpr Reason kControlHeld{v1::CODE_FAILED_PRECONDITION, "CONTROL_HELD"};
inline constexpr Reason kNoHouseTime{v1::CODE_FAILED_PRECONDITION, "NO_HOUSE_TIME"};
inline constexpr Reason kRateMismatch{v1::CODE_FAILED_PRECONDITION, "RATE_MISMATCH"};
inline constexpr Reason kSlowClient{v1::CODE_RESOURCE_EXHAUSTED, "SLOW_CLIENT"};
inline constexpr Reason kRevisionConflict{v1::CODE_ABORTED, "REVISION_CONFLICT"};
inline constexpr Reason kEditConflict{v1::CODE_ABORTED, "EDIT_CONFLICT"};
inline constexpr Reason kMessageTooLarge{v1::CODE_RESOURCE_EXHAUSTED, "MESSAGE_TOO_LARGE"};
inline constexpr Reason kLimitExceeded{v1::CODE_RESOURCE_EXHAUSTED, "LIMIT_EXCEEDED"};
inline constexpr Reason kTooManyConnections{v1::CODE_RESOURCE_EXHAUSTED, "TOO_MANY_CONNECTIONS"};
inline constexpr Reason kStorageFailed{v1::CODE_INTERNAL, "STORAGE_FAILED"};
inline constexpr Reason kInternal{v1::CODE_INTERNAL, "INTERNAL"};
inline constexpr Reason kShuttingDown{v1::CODE_UNAVAILABLE, "SHUTTING_DOWN"};
inline constexpr Reason kNoQuorum{v1::CODE_UNAVAILABLE, "NO_QUORUM"};
inline constexpr Reason kTimedOut{v1::CODE_DEADLINE_EXCEEDED, "TIMED_OUT"};
// The client library's own.
inline constexpr Reason kConnectionFailed{v1::CODE_UNAVAILABLE, "CONNECTION_FAILED"};
}  // namespace reason

/// The API's `Error` as an exception, on either side of the wire.
class ApiError : public std::exception {
 public:
  ApiError(Reason reason, std::string message, std::string field = {});
  explicit ApiError(v1::Error error);

  const v1::Error& error() const noexcept { return error_; }
  bool is(Reason reason) const noexcept { return error_.reason() == reason.word; }
  const char* what() const noexcept override { return error_.message().c_str(); }

 private:
  v1::Error error_;
};

/// Any failure as the API reports it: `InvalidInput` is the user's fault, the unforeseen is ours.
v1::Error to_error(const std::exception& failure);

/// What `action` returns. Whatever it throws becomes an `ApiError`.
template <typename Action>
auto as_api_error(const Action& action) {
  try {
    return action();
  } catch (const std::exception& failure) {
    throw ApiError(to_error(failure));
  }
}

}  // namespace camrail
