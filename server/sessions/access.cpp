#include "server/sessions/access.hpp"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "camrail/wire/api_error.hpp"

namespace camrail {
namespace {

using Request = v1::ClientMessage;

/// Digests have one length, so comparing them hides a token's length too.
std::array<unsigned char, SHA256_DIGEST_LENGTH> digest_of(std::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

/// A request that is not listed here, as any new one, needs control.
bool only_looks(const Request& request) {
  switch (request.request_case()) {
    case Request::REQUEST_NOT_SET:
    case Request::kAcknowledge:
    case Request::kCheckRail:
    case Request::kExportBezier:
    case Request::kFlattenRail:
    case Request::kGetPlayback:
    case Request::kGetRail:
    case Request::kGetSequence:
    case Request::kGetSet:
    case Request::kGetStatus:
    case Request::kHello:
    case Request::kListOutputs:
    case Request::kListPlaybacks:
    case Request::kListRails:
    case Request::kListRevisions:
    case Request::kListSequences:
    case Request::kSample:
    case Request::kSampleBatch:
    case Request::kSyncClock:
    case Request::kUnsubscribe:
    case Request::kWatchFrames:
    case Request::kWatchPlayback:
    case Request::kWatchRails:
      return true;
    default:
      return false;
  }
}

}  // namespace

Access::Access(const std::vector<std::string>& view_tokens, const std::vector<std::string>& control_tokens) {
  for (const std::string& token : view_tokens) grants_.push_back({digest_of(token), v1::ROLE_VIEW});
  for (const std::string& token : control_tokens) grants_.push_back({digest_of(token), v1::ROLE_CONTROL});
}

v1::Role Access::role_of(std::string_view token) const {
  if (!needs_token()) return v1::ROLE_CONTROL;
  if (token.empty()) throw ApiError(reason::kTokenRequired, "this daemon needs a token, and none was given");
  const auto digest = digest_of(token);
  v1::Role role = v1::ROLE_UNSPECIFIED;
  for (const Grant& grant : grants_) {
    if (CRYPTO_memcmp(digest.data(), grant.digest.data(), digest.size()) == 0) role = grant.role;
  }
  if (role == v1::ROLE_UNSPECIFIED)
    throw ApiError(reason::kBadToken, "the token is not one of this daemon's");
  return role;
}

v1::Role Access::role_of_header(std::string_view header) const {
  constexpr std::string_view kScheme = "Bearer ";
  if (!needs_token()) return v1::ROLE_CONTROL;
  if (!boost::istarts_with(header, kScheme)) {
    throw ApiError(reason::kTokenRequired, "this daemon needs a token, as in `authorization: Bearer TOKEN`");
  }
  return role_of(header.substr(std::min(header.find_first_not_of(' ', kScheme.size()), header.size())));
}

void check_allowed(v1::Role role, const Request& request) {
  if (role == v1::ROLE_CONTROL || (role == v1::ROLE_VIEW && only_looks(request))) return;
  throw ApiError(reason::kViewOnly,
                 fmt::format("{} needs a control token; this client's may only view",
                             Request::descriptor()->FindFieldByNumber(request.request_case())->name()));
}

}  // namespace camrail
