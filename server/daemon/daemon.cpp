#include "server/daemon/daemon.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/api/service.hpp"
#include "server/daemon/membership.hpp"
#include "server/daemon/start_files.hpp"
#include "server/daemon/threads.hpp"
#include "server/doors/grpc/grpc_door.hpp"
#include "server/doors/http/http_door.hpp"
#include "server/doors/net/listener.hpp"
#include "server/doors/net/loop_alarm.hpp"
#include "server/doors/net/tls_acceptor.hpp"
#include "server/doors/osc/osc_door.hpp"
#include "server/doors/tcp/tcp_connection.hpp"
#include "server/outputs/udp_output.hpp"
#include "server/store/sqlite_store.hpp"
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

void check_exposure(const DaemonOptions& options, bool has_tokens) {
  if (options.insecure) return;
  if (!has_tokens) {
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
  // Each event loop takes five.
  const rlim_t for_other_uses = 48 + 5 * core_count();
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (::setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return std::max(limit.rlim_cur, for_other_uses + 1) - for_other_uses;
}

/// Once the show is saved, nothing is worth waiting for: not a host's look-up, nor freeing gigabytes.
void exit_by(std::chrono::steady_clock::time_point deadline) {
  std::thread([deadline] {
    std::this_thread::sleep_until(deadline);
    std::_Exit(0);
  }).detach();
}

/// Runs `reload`; whatever goes wrong in it, the daemon carries on with what it had.
void reload_or_keep(const char* what, const std::function<void()>& reload) {
  try {
    reload();
    log_info("read the {} again", what);
  } catch (const std::exception& failure) {
    log_error("kept the {} as before: {}", what, failure.what());
  }
}

/// The line on standard output tells whoever started the daemon that it is ready, and where.
void announce(bool tls, const Listener& tcp, const Listener& grpc, const Listener& http,
              const std::optional<OscDoor>& osc) {
  if (!web_assets().empty()) log_info("the preview is at {}://{}/", tls ? "https" : "http", http.address());
  fmt::print("{{\"tcp\":\"{}\",\"grpc\":\"{}\",\"http\":\"{}\"{}{}}}\n", tcp.address(), grpc.address(),
             http.address(), osc ? fmt::format(R"(,"osc":"{}")", osc->address()) : "",
             tls ? R"(,"tls":true)" : "");
  std::fflush(stdout);
}

}  // namespace

void run_daemon(const DaemonOptions& options) {
  const auto address = listen_address(options);
  const Tokens tokens = options.read_tokens(/*again=*/false);
  const bool has_tokens = Access(tokens).needs_token();
  if (!address.is_loopback()) check_exposure(options, has_tokens);
  Membership::check(options, address.is_unspecified(), tokens);
  SitePolicy sites(options.allowed_hosts, options.allowed_origins);
  osc::Senders senders(options.osc_senders);
  std::optional<TlsIdentity> identity;
  if (!options.tls_key.empty()) identity = TlsIdentity::read(options.tls_certificate, options.tls_key);
  Limits limits = options.limits;
  limits.connections = std::min(limits.connections, raise_descriptor_limit());
  StartFiles files(options.read_files(), limits);

  // The allocator would otherwise raise this as it goes, and then keep large blocks that are freed.
  ::mallopt(M_MMAP_THRESHOLD, 1 << 20);
  // Threads that share an arena share its lock, and so would wait for one of the lowest priority.
  ::mallopt(M_ARENA_MAX, 64);
  // A closed socket, or a file at its size limit, must fail a call and not end the show.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Protobuf would write a line to standard error for each message with bad text.
  google::protobuf::SetLogHandler(nullptr);
  const LogSink log(options.log);
  if (!address.is_loopback() && has_tokens && !identity) {
    log_warning("without --tls-cert, anyone on this network can read the tokens as they pass");
  }
  const fs::path data = options.data.empty() ? default_data_folder() : options.data;
  SqliteStore store(data);
  Membership membership(options, store, tokens);
  const bool in_cluster = options.cluster.has_value();
  const HostClock host;
  Workers workers;
  Service service(
      membership.store(), host, workers.executors(), in_cluster ? open_cluster_output : open_udp_output,
      {limits, options.retention, tokens, options.resume, core_count(), options.house, in_cluster});
  const Membership::Guard attached = membership.attach();
  GrpcDoor grpc_door(service, identity);
  HttpDoor http_door(service, std::move(sites));

  FrameThreads threads(service.show());
  EventLoop& loop = threads.first_loop();
  TlsAcceptor acceptor(service, threads.handshakes(), identity);
  const auto first_loop = [&]() -> asio::io_context& { return loop; };
  const auto next_loop = [&]() -> asio::io_context& { return threads.next_loop(); };
  Listener tcp(loop, {address, options.tcp_port}, "--tcp-port", limits, next_loop, [&](Socket socket) {
    acceptor.open(std::move(socket), "tcp", [&](Stream stream) { serve_tcp(std::move(stream), service); });
  });
  Listener grpc(loop, {address, options.grpc_port}, "--grpc-port", limits, first_loop,
                [&](Socket socket) { grpc_door.adopt(socket.release()); });
  Listener http(loop, {address, options.http_port}, "--http-port", limits, next_loop, [&](Socket socket) {
    acceptor.open(std::move(socket), "http", [&](Stream stream) { http_door.adopt(std::move(stream)); });
  });
  std::optional<OscDoor> osc_door;
  if (options.osc_port) {
    osc_door.emplace(loop, service, osc::Udp::endpoint(address, *options.osc_port), std::move(senders),
                     options.osc_feedback);
  }
  LoopAlarm alarm(loop, service.show().clock, [&] { service.attend(); });
  asio::signal_set signals(loop, SIGINT, SIGTERM);
  std::jthread handing_over;
  signals.async_wait([&](ErrorCode, int) { handing_over = membership.hand_over([&] { loop.stop(); }); });
  asio::signal_set hang_ups(loop, SIGHUP);
  const std::function<void(ErrorCode, int)> on_hang_up = [&](ErrorCode, int) {
    if (has_tokens)
      reload_or_keep("tokens", [&] {
        const Tokens renewed = options.read_tokens(/*again=*/true);
        membership.set_tokens(renewed);
        service.replace_tokens(renewed);
      });
    if (identity) {
      reload_or_keep("certificate", [&] {
        identity = TlsIdentity::read(options.tls_certificate, options.tls_key);
        acceptor.renew(*identity);
        grpc_door.renew(*identity);
      });
    }
    hang_ups.async_wait(on_hang_up);
  };
  hang_ups.async_wait(on_hang_up);

  Membership::Guard joined =
      membership.join(service, identity.has_value(), {tcp.address(), grpc.address(), http.address()});
  if (!in_cluster) std::move(files).store(service, options.keep_stored);
  std::optional<WatchedFolder> watched;
  if (!options.watch.folder.empty()) watched.emplace(options.watch, service);
  log_info("serving {} rails from {}", service.show().catalog.count(DocumentKind::kRail),
           in_quotes(data.string()));
  if (!options.play.empty()) service.play_on_loop(options.play);
  service.start([&](std::int64_t server_ns) { alarm.set(server_ns); });
  announce(identity.has_value(), tcp, grpc, http, osc_door);
  threads.run();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(750);
  log_info("stopping");
  service.halt();
  // All that a node has is in etcd already.
  if (in_cluster) exit_by(deadline);
  joined.reset();
  workers.transport.stop();
  workers.sequencer.stop();
  service.stop();
  exit_by(deadline);
  for (WorkerPool* pool : {&workers.editors, &workers.readers, &workers.long_work}) pool->stop();
}

}  // namespace camrail
