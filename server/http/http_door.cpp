#include "camrail/http/http_door.hpp"

#include <fmt/format.h>

#include <chrono>
#include <optional>

#include "camrail/http/responses.hpp"
#include "camrail/http/route_codec.hpp"
#include "camrail/http/websocket_connection.hpp"
#include "camrail/net/listener.hpp"
#include "camrail/net/waker.hpp"
#include "camrail/service/service.hpp"
#include "camrail/service/session.hpp"
#include "camrail/wire/api_error.hpp"

// After the project's own Beast header, which configures it.
#include <boost/asio/write.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

namespace camrail {
namespace {

using namespace std::chrono_literals;

constexpr auto kHeaderTime = 10s;
/// For a body to come, and again for an answer to be read.
constexpr auto kBodyTime = 60s;
/// For a client to read the last answer. Closing on unread input would reset the connection instead.
constexpr auto kFarewellTime = 2s;
constexpr auto kWorkTime = 1h;
constexpr std::uint32_t kHeaderBytes = 8192;

constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
constexpr std::string_view kContentPolicy =
    "default-src 'self'; img-src 'self' blob: data:; connect-src 'self' blob: data:; frame-ancestors 'none'";

/// One request at a time: read, answer, and again.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(Socket socket, Service& service, const SitePolicy& policy, std::shared_ptr<void> slot)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor()),
        service_(service),
        policy_(policy),
        slot_(std::move(slot)) {}

  ~HttpConnection() {
    if (session_) session_->close();
  }

  void read_header() {
    origin_.clear();
    parser_.emplace();
    parser_->header_limit(kHeaderBytes);
    parser_->body_limit(service_.limits().json_bytes);
    close_after(kHeaderTime);
    http::async_read_header(socket_, input_, *parser_, then(&HttpConnection::on_header));
  }

  void woken() {
    if (!session_) return;
    session_->outbox().woken();
    std::optional<Outgoing> answer = session_->outbox().take();
    if (!answer) return;
    std::exchange(session_, nullptr)->close();
    if (answer->kind == Outgoing::Kind::kMessage)
      return respond({200, content_type_, std::move(answer->bytes)});
    v1::Error error;
    error.ParseFromString(answer->bytes);
    respond(error_response(error));
  }

 private:
  /// A completion handler that goes on with `step`, and answers whatever goes wrong.
  std::function<void(ErrorCode, std::size_t)> then(void (HttpConnection::*step)()) {
    return [self = shared_from_this(), step](ErrorCode error, std::size_t) {
      try {
        error ? self->fail(error) : std::invoke(step, *self);
      } catch (const std::exception& failure) {
        self->respond(error_response(to_error(failure)));
      }
    };
  }

  void fail(ErrorCode error) {
    if (error == http::error::body_limit || error == http::error::header_limit) {
      throw ApiError(reason::kMessageTooLarge,
                     fmt::format("the limits are {} bytes of headers and {} of body", kHeaderBytes,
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
      throw ApiError(reason::kTooManyConnections, fmt::format("the daemon has its limit of {} connections",
                                                              service_.limits().connections));
    }
    target_ = Target::parse(request.target());
    if (beast::websocket::is_upgrade(request) &&
        target_.segments == std::vector<std::string>{"v1", "connect"}) {
      deadline_.cancel();
      return serve_websocket(std::move(socket_), request, service_, std::move(slot_));
    }
    close_after(kBodyTime);
    if (!beast::iequals(request[http::field::expect], "100-continue")) return read_body();
    asio::async_write(socket_, asio::buffer(kContinue), then(&HttpConnection::read_body));
  }

  void check_site(const HttpRequest& request) {
    ErrorCode gone;
    const std::string own_host = host_of("http://" + address_text(socket_.local_endpoint(gone)));
    policy_.check_host(request[http::field::host], own_host);
    if (request.count(http::field::origin) == 0) return;
    policy_.check_origin(request[http::field::origin], own_host);
    origin_ = request[http::field::origin];
  }

  void read_body() { http::async_read(socket_, input_, *parser_, then(&HttpConnection::on_request)); }

  void on_request() {
    const HttpRequest& request = parser_->get();
    if (request.method() == http::verb::options) return respond({.status = 204});
    const std::string_view method = request.method() == http::verb::head ? "GET" : request.method_string();
    std::optional<RouteMatch> match = find_route(method, target_);
    if (!match) return respond(fixed_response(method, target_));
    content_type_ = content_type_of(match->route);
    ErrorCode gone;
    session_ = std::make_shared<Session>(
        service_, Arrival{"http://" + address_text(socket_.remote_endpoint(gone)),
                          route_codec(std::move(*match)), waker(*this, socket_.get_executor())});
    close_after(kWorkTime);
    session_->receive(request.body());
    woken();
  }

  void respond(HttpResponse answer) {
    const HttpRequest& request = parser_->get();
    response_ = {static_cast<http::status>(answer.status), 11, std::move(answer.body)};
    response_.set(http::field::content_type, answer.content_type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Content-Security-Policy", kContentPolicy);
    if (!answer.allow.empty()) response_.set(http::field::allow, answer.allow);
    if (!origin_.empty()) {
      response_.set(http::field::access_control_allow_origin, origin_);
      response_.set(http::field::access_control_allow_methods, "GET, PUT, POST, DELETE");
      response_.set(http::field::access_control_allow_headers, "Content-Type");
    }
    response_.keep_alive(parser_->is_done() && request.version() == 11 && request.keep_alive());
    response_.prepare_payload();
    if (request.method() == http::verb::head) response_.body().clear();
    close_after(kBodyTime);
    http::async_write(socket_, response_, then(&HttpConnection::on_responded));
  }

  void on_responded() {
    std::string().swap(response_.body());
    if (response_.keep_alive()) return read_header();
    ErrorCode ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);
    close_after(kFarewellTime);
    discard_input();
  }

  void discard_input() {
    input_.clear();
    socket_.async_read_some(input_.prepare(65536), then(&HttpConnection::discard_input));
  }

  /// The wait also keeps the connection alive while the service works.
  void close_after(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([self = shared_from_this()](ErrorCode cancelled) {
      if (!cancelled && self->deadline_.expiry() <= std::chrono::steady_clock::now()) self->close();
    });
  }

  void close() {
    ErrorCode ignored;
    socket_.close(ignored);
    deadline_.cancel();
  }

  Socket socket_;
  asio::steady_timer deadline_;
  Service& service_;
  const SitePolicy& policy_;
  std::shared_ptr<void> slot_;
  beast::flat_buffer input_;
  // Of the request in hand.
  std::optional<http::request_parser<http::string_body>> parser_;
  Target target_;
  std::string origin_;
  std::string_view content_type_;
  std::shared_ptr<Session> session_;
  http::response<http::string_body> response_;
};

}  // namespace

void HttpDoor::adopt(Socket socket) {
  std::make_shared<HttpConnection>(std::move(socket), service_, policy_, slot_)->read_header();
}

}  // namespace camrail
