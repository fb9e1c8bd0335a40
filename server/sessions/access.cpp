#include "server/sessions/access.hpp"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

/// Digests have one length, so comparing them hides a token's length too.
std::array<unsigned char, SHA256_DIGEST_LENGTH> digest_of(std::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

}  // namespace

const GrantPtr& open_grant() {
  static const GrantPtr grant = std::make_shared<Grant>();
  return grant;
}

Access::Access(const Tokens& tokens)
    : needs_token_(!tokens.view.empty() || !tokens.control.empty() || !tokens.review.empty()) {
  replace(tokens);
}

void Access::replace(const Tokens& tokens) {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Grant>> next;
  const auto grant = [&](const std::string& token, v1::Role role) {
    auto fresh = std::make_shared<Grant>();
    fresh->role = role;
    fresh->digest = digest_of(token);
    const auto same = [&](const auto& other) {
      return other->digest == fresh->digest && other->role == role;
    };
    if (std::ranges::any_of(next, same)) return;
    const auto held = std::ranges::find_if(grants_, same);
    next.push_back(held != grants_.end() ? *held : fresh);
  };
  for (const std::string& token : tokens.view) grant(token, v1::ROLE_VIEW);
  for (const std::string& token : tokens.review) grant(token, v1::ROLE_REVIEW);
  for (const std::string& token : tokens.control) grant(token, v1::ROLE_CONTROL);
  for (const auto& held : grants_) held->withdrawn = std::ranges::find(next, held) == next.end();
  grants_ = std::move(next);
}

GrantPtr Access::grant_for(std::string_view token) const {
  if (!needs_token_) return open_grant();
  if (token.empty()) throw ApiError(reason::kTokenRequired, "this daemon needs a token, and none was given");
  const auto digest = digest_of(token);
  GrantPtr found;
  const std::lock_guard lock(mutex_);
  for (const auto& grant : grants_) {
    if (CRYPTO_memcmp(digest.data(), grant->digest.data(), digest.size()) == 0) found = grant;
  }
  if (!found) throw ApiError(reason::kBadToken, "the token is not one of this daemon's");
  return found;
}

GrantPtr Access::grant_for_header(std::string_view header) const {
  constexpr std::string_view kScheme = "Bearer ";
  if (!needs_token_) return open_grant();
  if (!boost::istarts_with(header, kScheme)) {
    throw ApiError(reason::kTokenRequired, "this daemon needs a token, as in `authorization: Bearer TOKEN`");
  }
  return grant_for(header.substr(std::min(header.find_first_not_of(' ', kScheme.size()), header.size())));
}

}  // namespace camrail
