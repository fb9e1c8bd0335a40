#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace camrail {

/// The schema's `Error`, for code that has no protobuf.
struct Fault {
  /// The numbers of the schema's `Code` that are used here.
  enum Code {
    kNone = 0,
    kInvalid = 3,
    kDeadline = 4,
    kNotFound = 5,
    kExhausted = 8,
    kInternal = 13,
    kUnavailable = 14
  };

  int code = kNone;
  std::string reason{};
  std::string message{};
  std::string field{};
};

class Refusal : public std::exception {
 public:
  explicit Refusal(Fault fault) : fault_(std::move(fault)) {}

  static Refusal malformed(std::string message) {
    return {Fault::kInvalid, "MALFORMED_MESSAGE", std::move(message)};
  }
  static Refusal too_large(std::string message) {
    return {Fault::kExhausted, "MESSAGE_TOO_LARGE", std::move(message)};
  }
  static Refusal past_limit(std::string message) {
    return {Fault::kExhausted, "LIMIT_EXCEEDED", std::move(message)};
  }
  static Refusal timed_out(std::string message) {
    return {Fault::kDeadline, "TIMED_OUT", std::move(message)};
  }
  static Refusal no_connection(std::string message) {
    return {Fault::kUnavailable, "CONNECTION_FAILED", std::move(message)};
  }
  /// Unlike that of `InvalidInput`, the message stands alone.
  static Refusal invalid(std::string message, std::string field) {
    return Refusal(Fault{Fault::kInvalid, "INVALID_FIELD", std::move(message), std::move(field)});
  }

  const Fault& fault() const noexcept { return fault_; }
  const char* what() const noexcept override { return fault_.message.c_str(); }

 private:
  Refusal(int code, const char* reason, std::string message) : fault_{code, reason, std::move(message)} {}

  Fault fault_;
};

/// `InvalidInput` is the user's fault, and the unforeseen is ours.
Fault fault_of(const std::exception& failure);

/// A user's UTF-8 text in quotes, fit for a message or a log: escaped, and cut between characters if long.
std::string in_quotes(std::string_view text);

/// As much of `text` as fits `most_bytes`, cut between characters.
std::string_view cut_to(std::string_view text, std::size_t most_bytes) noexcept;

}  // namespace camrail
