#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/v1/camrail.pb.h"

namespace camrail {

/// Who may do what. It keeps only digests of the tokens. Immutable, so any thread may use it.
class Access {
 public:
  /// With no token at all, anyone may do anything.
  Access() = default;
  Access(const std::vector<std::string>& view_tokens, const std::vector<std::string>& control_tokens);

  bool needs_token() const noexcept { return !grants_.empty(); }

  /// Throws `ApiError` at an empty or unknown token. The time taken does not depend on how much of it is
  /// right.
  v1::Role role_of(std::string_view token) const;

  /// The same for the value of an Authorization header: "Bearer TOKEN".
  v1::Role role_of_header(std::string_view header) const;

 private:
  struct Grant {
    std::array<unsigned char, 32> digest;
    v1::Role role;
  };

  std::vector<Grant> grants_;
};

/// Throws `ApiError` unless `role` may make `request`.
void check_allowed(v1::Role role, const v1::ClientMessage& request);

}  // namespace camrail
