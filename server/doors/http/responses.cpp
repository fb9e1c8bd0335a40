#include "server/doors/http/responses.hpp"

#include <fmt/format.h>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/json.hpp"
#include "server/doors/http/routes.hpp"
#include "server/web/assets.hpp"

namespace camrail {
namespace {

constexpr std::string_view kPlainText = "text/plain; charset=utf-8";

unsigned status_of(const v1::Error& error) {
  switch (error.code()) {
    case v1::CODE_INVALID_ARGUMENT:
      return 400;
    case v1::CODE_UNAUTHENTICATED:
      return 401;
    case v1::CODE_DEADLINE_EXCEEDED:
      return 408;
    case v1::CODE_PERMISSION_DENIED:
      return 403;
    case v1::CODE_NOT_FOUND:
      return 404;
    case v1::CODE_ABORTED:
    case v1::CODE_ALREADY_EXISTS:
    case v1::CODE_FAILED_PRECONDITION:
      return 409;
    case v1::CODE_RESOURCE_EXHAUSTED:
      return error.reason() == reason::kTooManyConnections.word ? 503 : 413;
    case v1::CODE_UNIMPLEMENTED:
      return 501;
    case v1::CODE_UNAVAILABLE:
      return 503;
    default:
      return 500;
  }
}

std::optional<HttpResponse> file_at(const std::string& path) {
  if (path == "/healthz") return HttpResponse{200, kPlainText, "ok\n"};
  for (const WebAsset& asset : web_assets()) {
    if (asset.path == path) return HttpResponse{200, asset.content_type, "", asset.bytes};
  }
  if (path == "/")
    return HttpResponse{200, kPlainText,
                        "This camrail was built without its preview page. The API is under /v1.\n"};
  return std::nullopt;
}

}  // namespace

HttpResponse error_response(const v1::Error& error) {
  return {.status = status_of(error), .body = write_json(error, JsonStyle::kIndented) + "\n"};
}

HttpResponse fixed_response(std::string_view method, const Target& target) {
  const std::string path = fmt::format("/{}", fmt::join(target.segments, "/"));
  std::optional<HttpResponse> file = file_at(path);
  if (file && method == "GET") return std::move(*file);
  if (path == "/v1/connect")
    return error_response(ApiError(reason::kMalformedMessage, "/v1/connect is a WebSocket").error());
  const std::string methods = file || path == "/metrics" ? "GET" : methods_of(target);
  HttpResponse refusal =
      error_response(ApiError(reason::kRouteNotFound,
                              methods.empty() ? fmt::format("there is nothing at {}", in_quotes(path))
                                              : fmt::format("{} takes {}, not {}", in_quotes(path), methods,
                                                            in_quotes(method)))
                         .error());
  if (!methods.empty()) refusal.status = 405;
  refusal.allow = methods;
  return refusal;
}

}  // namespace camrail
