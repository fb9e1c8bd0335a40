#include <boost/algorithm/string/split.hpp>

#include <cstdint>
#include <limits>

#include "camrail/cli/commands.hpp"
#include "camrail/cli/daemon.hpp"
#include "camrail/cli/file_options.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFiles{"FILE", "", "Rail and sequence files to put at the start", Option::Kind::kMany};
constexpr Option kListen{"--listen", "ADDR", "The IP address to listen on; default 127.0.0.1"};
constexpr Option kTcpPort{"--tcp-port", "N", "Default 7450; 0 picks a free port"};
constexpr Option kGrpcPort{"--grpc-port", "N", "Default 7451; 0 picks a free port"};
constexpr Option kHttpPort{"--http-port", "N",
                           "For the preview page and JSON; default 7452; 0 picks a free port"};
constexpr Option kOscPort{"--osc-port", "N",
                          "Take OSC on this UDP port; off by default; 0 picks a free port"};
constexpr Option kOscFeedback{"--osc-feedback", "HOST:PORT",
                              "Send OSC feedback there; commas between several"};
constexpr Option kAllowHost{"--allow-host", "NAMES",
                            "More host names for the HTTP door to answer to, with commas between"};
constexpr Option kAllowOrigin{"--allow-origin", "URLS",
                              "Other sites whose pages may call it, with commas between"};
constexpr Option kPlay{"--play", "NAME", "Start with this rail, sequence or playback playing on a loop"};
constexpr Option kData{"--data", "DIR", "Where rails are kept; default: camrail in the XDG data folder"};
constexpr Option kInsecure{"--insecure", "",
                           "Allow an address beyond loopback: anyone who reaches it can edit",
                           Option::Kind::kSwitch};
constexpr Option kKeepStored{"--keep-stored", "", "Skip a FILE whose name is already stored",
                             Option::Kind::kSwitch};

std::uint16_t port(const Arguments& arguments, const Option& option, std::uint16_t fallback) {
  return arguments.integer(option, 0, std::numeric_limits<std::uint16_t>::max()).value_or(fallback);
}

std::vector<std::string> listed(const Arguments& arguments, const Option& option) {
  std::vector<std::string> items;
  if (const auto text = arguments.text(option))
    boost::split(items, *text, [](char c) { return c == ',' || c == ' '; });
  std::erase(items, "");
  return items;
}

void serve(const Arguments& arguments) {
  DaemonOptions options;
  options.listen = arguments.text(kListen).value_or(options.listen);
  options.tcp_port = port(arguments, kTcpPort, options.tcp_port);
  options.grpc_port = port(arguments, kGrpcPort, options.grpc_port);
  options.http_port = port(arguments, kHttpPort, options.http_port);
  if (arguments.has(kOscPort)) options.osc_port = port(arguments, kOscPort, 0);
  options.osc_feedback = listed(arguments, kOscFeedback);
  if (arguments.has(kOscFeedback) && options.osc_feedback.empty())
    arguments.refuse(kOscFeedback, "HOST:PORT");
  if (arguments.has(kOscFeedback) && !options.osc_port) throw UsageError("--osc-feedback needs --osc-port");
  options.allowed_hosts = listed(arguments, kAllowHost);
  options.allowed_origins = listed(arguments, kAllowOrigin);
  options.play = arguments.text(kPlay).value_or("");
  options.data = arguments.text(kData).value_or("");
  // An unset shell variable must not lead to the user's real rails.
  if (arguments.has(kData) && options.data.empty()) arguments.refuse(kData, "a folder");
  options.insecure = arguments.has(kInsecure);
  options.keep_stored = arguments.has(kKeepStored);
  for (const std::string& file : arguments.all(kFiles)) options.files.emplace_back(file);
  options.read_file = [&](const std::filesystem::path& path) { return read_file(path, arguments); };
  run_daemon(options);
}

}  // namespace

Command serve_command() {
  return {"serve",
          "Run the daemon, which stores, samples and plays rails over TCP, gRPC and HTTP",
          {kFiles, kListen, kTcpPort, kGrpcPort, kHttpPort, kOscPort, kOscFeedback, kData, kInsecure,
           kAllowHost, kAllowOrigin, kKeepStored, kPlay},
          R"(Once ready, it prints its addresses as one line of JSON. SIGINT or SIGTERM stops it.

Examples:
  camrail serve canyon.json
  camrail serve --osc-port 9000 --osc-feedback 127.0.0.1:9001
  camrail serve --tcp-port 0 --grpc-port 0 --http-port 0 --data ./scratch)",
          serve};
}

}  // namespace camrail::cli
