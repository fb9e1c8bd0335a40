#include "server/doors/http/http_door.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <poll.h>

#include <chrono>
#include <ctime>
#include <optional>

#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/doors/http/responses.hpp"
#include "server/doors/http/route_codec.hpp"
#include "server/doors/http/websocket_connection.hpp"
#include "server/doors/net/listener.hpp"
#include "server/doors/net/waker.hpp"
#include "server/doors/net/watchdog.hpp"
#include "server/sessions/refusals.hpp"
#include "server/sessions/session.hpp"

// After the project's own Beast header, which configures it.
#include <boost/asio/write.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

namespace camrail {
namespace {

constexpr std::uint32_t kHeaderBytes = 8192;

constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
constexpr std::string_view kMetricsType = "text/plain; version=0.0.4; charset=utf-8";

/// One request at a time: read, answer, and again.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(Stream stream, Service& service, const SitePolicy& policy, std::shared_ptr<void> slot)
      : stream_(std::move(stream)),
        watchdog_(*this, stream_.get_executor()),
        address_(stream_.peer_address("http")),
        service_(service),
        policy_(policy),
        slot_(std::move(slot)) {}

  ~HttpConnection() {
    if (session_) session_->close();
  }

  void start() {
    watchdog_.start(std::chrono::seconds(service_.limits().greeting_s));
    read_header();
  }

  void overdue() {
    if (session_) return probe();
    const Limits& limits = service_.limits();
    // A connection that idles between requests has done nothing wrong.
    if (!parser_->is_done() && !responding_ && (!answered_ || parser_->got_some())) {
      const ApiError cause = parser_->is_header_done() ? unfinished_message(limits) : no_greeting(limits);
      service_.connections().turn_away(address_, cause.error());
    }
    close();
  }

  void woken() {
    if (!session_ || probing_) return;
    if (const auto eviction = session_->outbox().woken()) {
      std::exchange(session_, nullptr)->close();
      return respond(error_response(*eviction));
    }
    std::optional<Outgoing> answer = session_->outbox().take();
    if (!answer) return;
    std::exchange(session_, nullptr)->close();
    if (answer->kind == Outgoing::Kind::kMessage)
      return respond({.content_type = content_type_,
                      .body = std::move(answer->bytes),
                      .charge = std::move(answer->charge)});
    v1::Error error;
    error.ParseFromString(answer->bytes);
    respond(error_response(error));
  }

 private:
  /// While a request takes long: notices a client that has gone, so that its work can stop.
  void probe() {
    Socket& socket = stream_.next_layer();
    pollfd watched{socket.native_handle(), POLLRDHUP, 0};
    ::poll(&watched, 1, 0);
    if ((watched.revents & (POLLERR | POLLHUP)) != 0) return close();
    watchdog_.allow(kProbeTime);
    // Any HTTP/1.1 client must pass over an interim answer.
    if (watched.revents == 0 || parser_->get().version() < 11 || std::exchange(probed_, true)) return;
    probing_ = true;
    asio::async_write(stream_, asio::buffer(kContinue),
                      [self = shared_from_this()](ErrorCode error, std::size_t) {
                        self->probing_ = false;
                        if (error) return self->close();
                        self->woken();
                        if (self->session_) self->watchdog_.allow(std::chrono::seconds(0));
                      });
  }

  void read_header() {
    origin_.clear();
    responding_ = false;
    parser_.emplace();
    if (input_.capacity() > kHeaderBytes) input_.shrink_to_fit();
    parser_->header_limit(kHeaderBytes);
    parser_->body_limit(service_.limits().json_bytes);
    watchdog_.allow(std::chrono::seconds(service_.limits().greeting_s));
    http::async_read_header(stream_, input_, *parser_, then(&HttpConnection::on_header));
  }

  /// A completion handler that goes on with `step`, and answers whatever goes wrong.
  std::function<void(ErrorCode, std::size_t)> then(void (HttpConnection::*step)()) {
    return [self = shared_from_this(), step](ErrorCode error, std::size_t) {
      try {
        error ? self->fail(error) : std::invoke(step, *self);
      } catch (const std::exception& failure) {
        self->refuse(to_error(failure));
      }
    };
  }

  void refuse(const v1::Error& error, unsigned status = 0) {
    service_.connections().turn_away(address_, error);
    HttpResponse refusal = error_response(error);
    if (status != 0) refusal.status = status;
    respond(std::move(refusal));
  }

  void fail(ErrorCode error) {
    if (parser_->get().body().failure)
      std::rethrow_exception(std::exchange(parser_->get().body().failure, nullptr));
    if (error == http::error::header_limit) {
      const ApiError cause(reason::kMessageTooLarge,
                           fmt::format("the headers are over the limit of {} bytes", kHeaderBytes));
      return refuse(cause.error(), static_cast<unsigned>(http::status::request_header_fields_too_large));
    }
    if (error == http::error::body_limit) {
      throw ApiError(reason::kMessageTooLarge,
                     fmt::format("the body is over the limit of {} bytes (--max-json-bytes)",
                                 service_.limits().json_bytes));
    }
    if (error.category() != make_error_code(http::error::bad_method).category() ||
        error == http::error::end_of_stream)
      return close();
    throw ApiError(reason::kMalformedMessage, "this is not valid HTTP: " + error.message());
  }

  void on_header() {
    const HttpRequest& request = parser_->get();
    check_site(request);
    if (std::cmp_greater(slot_.use_count() - 1, service_.limits().connections)) {
      throw too_many_connections(service_.limits());
    }
    target_ = Target::parse(request.target());
    const std::string_view authorization = request[http::field::authorization];
    if (beast::websocket::is_upgrade(request) &&
        target_.segments == std::vector<std::string>{"v1", "connect"}) {
      // A browser cannot set this header on a WebSocket, so the token may come in a hello.
      grant_ = authorization.empty() ? nullptr : service_.access().grant_for_header(authorization);
      watchdog_.stop();
      return serve_websocket(std::move(stream_), request, grant_, service_, std::move(slot_));
    }
    grant_ = open_to_all(request) ? nullptr : service_.access().grant_for_header(authorization);
    watchdog_.allow(std::chrono::seconds(service_.limits().message_s));
    const bool viewer = !grant_ || grant_->role != v1::ROLE_CONTROL;
    parser_->get().body().buffer = std::make_shared<MessageBuffer>(
        Charge(service_.show().account, viewer ? Use::kViewersMessages : Use::kMessages));
    if (request.version() < 11 || !beast::iequals(request[http::field::expect], "100-continue"))
      return read_body();
    asio::async_write(stream_, asio::buffer(kContinue), then(&HttpConnection::read_body));
  }

  /// The page's files, the health check, and a browser's question before a call; none has a body.
  bool open_to_all(const HttpRequest& request) const {
    const bool guarded =
        !target_.segments.empty() && (target_.segments[0] == "v1" || target_.segments[0] == "metrics");
    return parser_->is_done() && (!guarded || request.method() == http::verb::options);
  }

  void check_site(const HttpRequest& request) {
    ErrorCode gone;
    const std::string own_host = host_of("http://" + address_text(stream_.next_layer().local_endpoint(gone)));
    const std::size_t hosts = request.count(http::field::host);
    if (hosts > 1 || (hosts == 0 && request.version() >= 11)) {
      throw ApiError(reason::kMalformedMessage,
                     "this is not valid HTTP: a request has exactly one Host header");
    }
    const auto cluster = [this] { return service_.cluster_status(); };
    // No browser leaves it out, so no page gains by that.
    if (hosts == 1) policy_.check_host(request[http::field::host], own_host, cluster);
    if (request.count(http::field::origin) == 0) return;
    policy_.check_origin(request[http::field::origin], own_host, cluster);
    origin_ = request[http::field::origin];
  }

  void read_body() {
    // Beast reads no more at a time than the buffer has room for.
    if (parser_->content_length().value_or(0) > kHeaderBytes) input_.reserve(std::size_t{4} * kHeaderBytes);
    http::async_read(stream_, input_, *parser_, then(&HttpConnection::on_request));
  }

  void on_request() {
    const HttpRequest& request = parser_->get();
    if (request.method() == http::verb::options) return respond({.status = 204});
    const std::string_view method = request.method() == http::verb::head ? "GET" : request.method_string();
    if (method == "GET" && target_.segments == std::vector<std::string>{"metrics"}) {
      return respond({200, kMetricsType, service_.metrics_text()});
    }
    std::optional<RouteMatch> match = find_route(method, target_);
    if (!match) return respond(fixed_response(method, target_));
    content_type_ = content_type_of(match->route);
    session_ = service_.open_session(
        {address_, route_codec(std::move(*match)), waker(*this, stream_.get_executor()), grant_});
    watchdog_.allow(kProbeTime);
    session_->receive(std::move(parser_->get().body().buffer));
    woken();
  }

  void respond(HttpResponse answer) {
    const HttpRequest& request = parser_->get();
    parser_->get().body().buffer.reset();
    answer_ = std::move(answer);
    const std::string_view body = answer_.file.empty() ? answer_.body : answer_.file;
    response_ = {static_cast<http::status>(answer_.status), 11};
    response_.set(http::field::date,
                  fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(std::time(nullptr))));
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    const bool is_page = answer_.content_type.starts_with("text/html");
    response_.set("Content-Security-Policy",
                  content_policy(is_page ? service_.cluster_status() : v1::Cluster()));
    if (!answer_.allow.empty()) response_.set(http::field::allow, answer_.allow);
    if (answer_.status == 401) response_.set(http::field::www_authenticate, "Bearer");
    if (!origin_.empty()) {
      response_.set(http::field::access_control_allow_origin, origin_);
      response_.set(http::field::access_control_allow_methods, "GET, PUT, POST, DELETE");
      response_.set(http::field::access_control_allow_headers, "Authorization, Content-Type");
    }
    response_.keep_alive(parser_->is_done() && request.version() == 11 && request.keep_alive());
    if (response_.result() != http::status::no_content) {
      response_.set(http::field::content_type, answer_.content_type);
      response_.content_length(body.size());
    }
    if (request.method() != http::verb::head) response_.body() = {body.data(), body.size()};
    responding_ = answered_ = true;
    watchdog_.allow(std::chrono::seconds(service_.limits().message_s));
    http::async_write(stream_, response_, then(&HttpConnection::on_responded));
  }

  void on_responded() {
    std::exchange(answer_, {});
    if (response_.keep_alive()) return read_header();
    ErrorCode ignored;
    stream_.next_layer().shutdown(Socket::shutdown_send, ignored);
    watchdog_.allow(kFarewellTime);
    discard_input();
  }

  void discard_input() {
    input_.clear();
    stream_.async_read_some(input_.prepare(65536), then(&HttpConnection::discard_input));
  }

  void close() {
    if (session_) std::exchange(session_, nullptr)->close();
    ErrorCode ignored;
    stream_.next_layer().close(ignored);
    watchdog_.stop();
  }

  Stream stream_;
  Watchdog<HttpConnection> watchdog_;
  std::string address_;
  Service& service_;
  const SitePolicy& policy_;
  std::shared_ptr<void> slot_;
  beast::flat_buffer input_;
  bool answered_ = false;
  // Of the request in hand.
  bool responding_ = false;
  GrantPtr grant_;
  std::optional<http::request_parser<GrowingBody>> parser_;
  Target target_;
  std::string origin_;
  std::string_view content_type_;
  std::shared_ptr<Session> session_;
  HttpResponse answer_;
  http::response<http::span_body<const char>> response_;
  bool probed_ = false;
  bool probing_ = false;
};

}  // namespace

void HttpDoor::adopt(Stream stream) {
  std::make_shared<HttpConnection>(std::move(stream), service_, policy_, slot_)->start();
}

}  // namespace camrail
