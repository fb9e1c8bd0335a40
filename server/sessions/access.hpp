#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/v1/camrail.pb.h"

namespace camrail {

struct Tokens {
  std::vector<std::string> view{};
  std::vector<std::string> control{};
  std::vector<std::string> review{};
};

/// Whether `role` may do all that `least` may.
constexpr bool includes(v1::Role role, v1::Role least) noexcept {
  return role == least || role == v1::ROLE_CONTROL || (role == v1::ROLE_REVIEW && least == v1::ROLE_VIEW);
}

/// What one token allows, until it is withdrawn.
struct Grant {
  v1::Role role = v1::ROLE_CONTROL;
  std::array<unsigned char, 32> digest{};
  std::atomic<bool> withdrawn = false;
};

using GrantPtr = std::shared_ptr<const Grant>;

/// Control with no token, which is never withdrawn.
const GrantPtr& open_grant();

/// Who may do what. It keeps only digests of the tokens. Any thread may use it.
class Access {
 public:
  /// With no token at all, anyone may do anything.
  explicit Access(const Tokens& tokens);

  /// It is settled at the start, so withdrawing the last token opens nothing.
  bool needs_token() const noexcept { return needs_token_; }

  /// Withdraws each grant whose token is not among these with the same role.
  void replace(const Tokens& tokens);

  /// Throws `ApiError` at an empty or unknown token. The time taken does not depend on how much of it is
  /// right.
  GrantPtr grant_for(std::string_view token) const;

  /// The same for the value of an Authorization header: "Bearer TOKEN".
  GrantPtr grant_for_header(std::string_view header) const;

 private:
  const bool needs_token_;
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<Grant>> grants_;
};

}  // namespace camrail
