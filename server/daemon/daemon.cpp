#include "server/daemon/daemon.hpp"

#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/daemon/start_files.hpp"
#include "server/doors/grpc/grpc_door.hpp"
#include "server/doors/http/http_door.hpp"
#include "server/doors/net/listener.hpp"
#include "server/doors/net/loop_alarm.hpp"
#include "server/doors/net/tls_acceptor.hpp"
#include "server/doors/net/waker.hpp"
#include "server/doors/osc/osc_door.hpp"
#include "server/doors/tcp/tcp_connection.hpp"
#include "server/outputs/udp_output.hpp"
#include "server/telemetry/log.hpp"
#include "server/web/assets.hpp"

// After the project's own Asio header, which prepares for it.
#include <boost/asio/signal_set.hpp>

namespace camrail {
namespace {

namespace fs = std::filesystem;

fs::path default_data_folder() {
  // The XDG specification says to ignore a relative path.
  const char* xdg = std::getenv("XDG_DATA_HOME");
  if (xdg != nullptr && fs::path(xdg).is_absolute()) return fs::path(xdg) / "camrail";
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0')
    throw std::runtime_error("HOME is not set, so --data must name a folder");
  return fs::path(home) / ".local/share/camrail";
}

asio::ip::address listen_address(const DaemonOptions& options) {
  ErrorCode error;
  auto address = asio::ip::make_address(options.listen == "localhost" ? "127.0.0.1" : options.listen, error);
  if (error) {
    throw std::runtime_error(fmt::format(
        "--listen takes an IP address with no port, such as 127.0.0.1; not {}", in_quotes(options.listen)));
  }
  return address;
}

void check_exposure(const DaemonOptions& options, const Access& access) {
  if (options.insecure) return;
  if (!access.needs_token()) {
    throw std::runtime_error(
        fmt::format("--listen {} is beyond loopback, where anyone who can reach it could change or delete "
                    "rails; give it a token with --control-token-file or CAMRAIL_CONTROL_TOKEN, or add "
                    "--insecure if you trust that network",
                    options.listen));
  }
  if (options.osc_port && options.osc_senders.empty()) {
    throw std::runtime_error(
        "OSC takes no token, so beyond loopback anyone could run playbacks; list the desks with --osc-allow, "
        "or add --insecure if you trust that network");
  }
}

/// Takes all the descriptors that the process may have, and returns how many connections they allow.
std::size_t raise_descriptor_limit() {
  constexpr rlim_t kForOtherUses = 48;
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (::setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return std::max(limit.rlim_cur, kForOtherUses + 1) - kForOtherUses;
}

}  // namespace

void run_daemon(const DaemonOptions& options) {
  const auto address = listen_address(options);
  Access access(options.view_tokens, options.control_tokens);
  if (!address.is_loopback()) check_exposure(options, access);
  SitePolicy sites(options.allowed_hosts, options.allowed_origins);
  osc::Senders senders(options.osc_senders);
  std::optional<TlsIdentity> identity;
  if (!options.tls_key.empty()) identity = TlsIdentity::read(options.tls_certificate, options.tls_key);
  Limits limits = options.limits;
  limits.connections = std::min(limits.connections, raise_descriptor_limit());
  StartFiles files(options.files, options.read_file, limits);

  // A closed socket, or a file at its size limit, must fail a call and not end the show.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Protobuf would write a line to standard error for each message with bad text.
  google::protobuf::SetLogHandler(nullptr);
  const LogSink log(options.log);
  if (!address.is_loopback() && access.needs_token() && !identity) {
    log_warning("without --tls-cert, anyone on this network can read the tokens as they pass");
  }
  const fs::path data = options.data.empty() ? default_data_folder() : options.data;
  Store store(data, options.retention);
  const ServerClock clock;
  Service service(store, clock, limits, open_udp_output, std::move(access));
  GrpcDoor grpc_door(service, identity);
  HttpDoor http_door(service, std::move(sites));
  TlsAcceptor acceptor(service, identity);

  asio::io_context loop(1);
  prepare_wakers(loop);
  Listener tcp(loop, {address, options.tcp_port}, "--tcp-port", limits, [&](Socket socket) {
    acceptor.open(std::move(socket), "tcp", [&](Stream stream) { serve_tcp(std::move(stream), service); });
  });
  Listener grpc(loop, {address, options.grpc_port}, "--grpc-port", limits,
                [&](Socket socket) { grpc_door.adopt(socket.release()); });
  Listener http(loop, {address, options.http_port}, "--http-port", limits, [&](Socket socket) {
    acceptor.open(std::move(socket), "http", [&](Stream stream) { http_door.adopt(std::move(stream)); });
  });
  std::optional<OscDoor> osc_door;
  if (options.osc_port) {
    osc_door.emplace(loop, service, osc::Udp::endpoint(address, *options.osc_port), std::move(senders),
                     options.osc_feedback);
  }
  LoopAlarm alarm(loop, clock, [&] { service.playbacks().tick(); });
  asio::signal_set signals(loop, SIGINT, SIGTERM);
  signals.async_wait([&](ErrorCode, int) { loop.stop(); });

  std::move(files).store(service, options.keep_stored);
  log_info("serving {} rails from {}", service.catalog().count(DocumentKind::kRail),
           in_quotes(data.string()));
  if (!options.play.empty()) service.playbacks().play_on_loop(options.play);
  if (!web_assets().empty())
    log_info("the preview is at {}://{}/", identity ? "https" : "http", http.address());
  fmt::print("{{\"tcp\":\"{}\",\"grpc\":\"{}\",\"http\":\"{}\"{}{}}}\n", tcp.address(), grpc.address(),
             http.address(), osc_door ? fmt::format(R"(,"osc":"{}")", osc_door->address()) : "",
             identity ? R"(,"tls":true)" : "");
  std::fflush(stdout);
  service.playbacks().set_alarm([&](std::int64_t server_ns) { alarm.set(server_ns); });
  loop.run();
  log_info("stopping");
  service.stop();
}

}  // namespace camrail
