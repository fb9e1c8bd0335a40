#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>

#include "server/cli/cluster_options.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/config_file.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/limit_options.hpp"
#include "server/cli/options.hpp"
#include "server/cli/tokens.hpp"
#include "server/daemon/daemon.hpp"
#include "server/formats/import/import.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFiles{"FILE", "", "Rail, sequence and bundle files to put at the start",
                        Option::Kind::kMany};
constexpr Option kWatch{"--watch", "DIR",
                        "Put the files in this folder and those within it, now and whenever one is saved"};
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
constexpr Option kResume{"--resume", "",
                         "Playbacks go on as if the daemon had never stopped; default: paused",
                         Option::Kind::kSwitch};
constexpr Option kHouseFps{"--house-fps", "RATE",
                           "Run house timecode at this rate, from the time of day until a signal locks it"};
constexpr Option kHouseDropFrame{"--house-drop-frame", "", "Label it as drop-frame", Option::Kind::kSwitch};
constexpr Option kData{"--data", "DIR", "Where rails are kept; default: camrail in the XDG data folder"};
constexpr Option kInsecure{"--insecure", "", "Listen beyond loopback with no token, or with no --osc-allow",
                           Option::Kind::kSwitch};
constexpr Option kKeepStored{"--keep-stored", "", "Skip a FILE whose name is already stored",
                             Option::Kind::kSwitch};
constexpr Option kOscAllow{"--osc-allow", "ADDRESSES",
                           "Take OSC only from these addresses or networks; commas between"};
constexpr Option kReviewTokens{
    "--review-token-file", "FILE",
    "Tokens that may view and add notes; default: the variable CAMRAIL_REVIEW_TOKEN"};
constexpr Option kViewTokens{"--view-token-file", "FILE",
                             "Tokens that may only view; default: the variable CAMRAIL_VIEW_TOKEN"};
constexpr Option kControlTokens{"--control-token-file", "FILE",
                                "Tokens that may do anything; default: the variable CAMRAIL_CONTROL_TOKEN"};
constexpr Option kTlsCert{"--tls-cert", "FILE",
                          "A certificate chain as PEM; with it, TCP, gRPC and HTTP take only TLS"};
constexpr Option kTlsKey{"--tls-key", "FILE", "The certificate's key, as PEM"};
constexpr Option kLogLevel{"--log-level", "LEVEL", "debug, info (the default), warning or error"};
constexpr Option kLogFormat{"--log-format", "FORMAT", "text (the default) or json"};
constexpr Option kKeepRevisions{"--keep-revisions", "N", "Of each name; default 100"};
constexpr Option kKeepBytes{"--keep-bytes", "N",
                            "Of all revisions; past it, the largest history is pruned; default 1 GiB"};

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

/// An unset shell variable must not lead to the user's real rails, or turn TLS off.
std::filesystem::path path(const Arguments& arguments, const Option& option) {
  if (arguments.text(option) == "") arguments.refuse(option, "a path");
  return arguments.text(option).value_or("");
}

void read_osc(const Arguments& arguments, DaemonOptions& options) {
  if (arguments.has(kOscPort)) options.osc_port = port(arguments, kOscPort, 0);
  for (const Option& option : {kOscFeedback, kOscAllow}) {
    if (!arguments.has(option)) continue;
    if (listed(arguments, option).empty()) arguments.refuse(option, option.value_name);
    if (!options.osc_port) throw UsageError(std::string(option.name) + " needs --osc-port");
  }
  options.osc_feedback = listed(arguments, kOscFeedback);
  options.osc_senders = listed(arguments, kOscAllow);
}

void read_access(const Arguments& arguments, DaemonOptions& options) {
  options.insecure = arguments.has(kInsecure);
  options.read_tokens = [&arguments](bool again) {
    Tokens tokens{read_tokens(arguments, kViewTokens, "CAMRAIL_VIEW_TOKEN", /*may_be_empty=*/again),
                  read_tokens(arguments, kControlTokens, "CAMRAIL_CONTROL_TOKEN", /*may_be_empty=*/again)};
    tokens.review = read_tokens(arguments, kReviewTokens, "CAMRAIL_REVIEW_TOKEN", /*may_be_empty=*/again);
    for (const auto* others : {&tokens.view, &tokens.control}) {
      if (std::ranges::find_first_of(tokens.review, *others) != tokens.review.end())
        throw UsageError("a review token is also a view or a control token; give each role its own");
    }
    if (std::ranges::find_first_of(tokens.view, tokens.control) != tokens.view.end()) {
      throw UsageError("a view token is also a control token, so viewers would have control");
    }
    return tokens;
  };
  if (arguments.count({kTlsCert, kTlsKey}) == 1) throw UsageError("--tls-cert and --tls-key go together");
  options.tls_certificate = path(arguments, kTlsCert);
  options.tls_key = path(arguments, kTlsKey);
  options.allowed_hosts = listed(arguments, kAllowHost);
  options.allowed_origins = listed(arguments, kAllowOrigin);
}

LogOptions log_options(const Arguments& arguments) {
  const std::map<std::string_view, LogLevel> levels{{"debug", LogLevel::kDebug},
                                                    {"info", LogLevel::kInfo},
                                                    {"warning", LogLevel::kWarning},
                                                    {"error", LogLevel::kError}};
  return {levels.at(arguments.choice(kLogLevel, {"info", "debug", "warning", "error"})),
          arguments.choice(kLogFormat, {"text", "json"}) == "json"};
}

Retention retention(const Arguments& arguments) {
  constexpr std::int64_t kMost = std::int64_t{1} << 50U;
  return {arguments.signed_integer(kKeepRevisions, 1, kMost).value_or(Retention{}.revisions),
          arguments.signed_integer(kKeepBytes, 0, kMost).value_or(Retention{}.bytes)};
}

WatchOptions watch_options(const Arguments& arguments) {
  const std::filesystem::path folder = path(arguments, kWatch);
  if (std::error_code absent; !folder.empty() && !std::filesystem::is_directory(folder, absent))
    arguments.refuse(kWatch, "a folder");
  // Such a folder's .txt files are likelier to be notes than tables.
  return {
      folder,
      [](const std::filesystem::path& file) { return has_known_ending(file) && file.extension() != ".txt"; },
      [&](const std::filesystem::path& file) { return read_file(file, arguments); }};
}

std::optional<Timecode> house_labels(const Arguments& arguments) {
  const bool drops = arguments.has(kHouseDropFrame);
  if (!grid_rate(arguments, kHouseFps)) {
    if (drops) throw UsageError("--house-drop-frame needs --house-fps 29.97 or 59.94");
    return std::nullopt;
  }
  try {
    return Timecode(*frame_rate(arguments, kHouseFps), drops ? "00:00:00;00" : "");
  } catch (const std::invalid_argument&) {
    arguments.refuse(kHouseFps, "29.97 or 59.94 with --house-drop-frame");
  }
}

void serve(const Arguments& arguments) {
  DaemonOptions options;
  options.listen = arguments.text(kListen).value_or(options.listen);
  options.tcp_port = port(arguments, kTcpPort, options.tcp_port);
  options.grpc_port = port(arguments, kGrpcPort, options.grpc_port);
  options.http_port = port(arguments, kHttpPort, options.http_port);
  read_osc(arguments, options);
  read_access(arguments, options);
  options.limits = read_limits(arguments);
  options.retention = retention(arguments);
  options.log = log_options(arguments);
  options.play = arguments.text(kPlay).value_or("");
  options.data = path(arguments, kData);
  options.resume = arguments.has(kResume);
  options.house = house_labels(arguments);
  options.keep_stored = arguments.has(kKeepStored);
  options.read_files = [&] { return read_files(arguments.all(kFiles), arguments); };
  options.watch = watch_options(arguments);
  options.cluster = read_cluster(arguments);
  if (options.cluster && (!arguments.all(kFiles).empty() || arguments.has(kPlay))) {
    throw UsageError(
        "a node may start in mid-show, so it takes no FILE and no --play; use `camrail put` and `camrail "
        "play`");
  }
  if (options.cluster && options.cluster->node_ca.empty()) options.cluster->node_ca = options.tls_certificate;
  run_daemon(options);
}

}  // namespace

Command serve_command() {
  return with_limit_options(with_cluster_options(
      {"serve",
       "Run the daemon, which stores, samples and plays rails over TCP, gRPC and HTTP",
       {kFiles,         kConfig,       kListen,      kTcpPort,   kGrpcPort,      kHttpPort,
        kOscPort,       kOscAllow,     kOscFeedback, kData,      kKeepStored,    kPlay,
        kControlTokens, kReviewTokens, kViewTokens,  kTlsCert,   kTlsKey,        kInsecure,
        kAllowHost,     kAllowOrigin,  kLogLevel,    kLogFormat, kKeepRevisions, kKeepBytes,
        kResume,        kWatch,        kRails,       kHouseFps,  kHouseDropFrame},
       R"(Once ready, it prints its addresses as one line of JSON. SIGINT or SIGTERM stops it.
SIGHUP has it read its token files and its certificate again.

Examples:
  camrail serve canyon.json
  camrail serve --watch cutscenes/
  camrail serve --listen 0.0.0.0 --control-token-file token --tls-cert cert.pem --tls-key key.pem
  camrail serve --cluster etcd://10.0.0.1,10.0.0.2,10.0.0.3/stage --node a --listen 10.0.0.1 --insecure
  camrail serve --osc-port 9000 --osc-feedback 127.0.0.1:9001
  camrail serve --tcp-port 0 --grpc-port 0 --http-port 0 --data ./scratch)",
       serve}));
}

}  // namespace camrail::cli
