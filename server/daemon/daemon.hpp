#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "camrail/time/timecode.hpp"
#include "server/cluster/options.hpp"
#include "server/daemon/start_files.hpp"
#include "server/daemon/watched_folder.hpp"
#include "server/documents/history.hpp"
#include "server/sessions/access.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {

struct DaemonOptions {
  std::string listen = "127.0.0.1";
  std::uint16_t tcp_port = 7450;
  std::uint16_t grpc_port = 7451;
  std::uint16_t http_port = 7452;
  /// Unset for no OSC door.
  std::optional<std::uint16_t> osc_port;
  /// The "HOST:PORT" of each receiver of its feedback.
  std::vector<std::string> osc_feedback;
  /// Addresses and networks; see `osc::Senders`.
  std::vector<std::string> osc_senders;
  /// Besides the local names; see `SitePolicy`.
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;
  /// Empty for camrail's folder in the user's XDG data folder.
  std::filesystem::path data;
  /// Allows an address beyond loopback with no token, or OSC there with no list of senders.
  bool insecure = false;
  /// Reads them, at the start and `again` at each SIGHUP, when a file may have been emptied. It may throw.
  std::function<Tokens(bool again)> read_tokens;
  /// Both empty for no TLS.
  std::filesystem::path tls_certificate;
  std::filesystem::path tls_key;
  Limits limits;
  Retention retention;
  LogOptions log;
  /// Reads the files to store at the start.
  std::function<FileSet()> read_files;
  WatchOptions watch;
  /// Skip a file whose name is already stored.
  bool keep_stored = false;
  /// Playbacks go on as if the daemon had never stopped.
  bool resume = false;
  /// As for `ServiceOptions`.
  std::optional<Timecode> house;
  /// Unset for a lone daemon.
  std::optional<ClusterOptions> cluster;
  /// A playback to set looping at the start; empty for none.
  std::string play;
};

/// Wires the parts up, prints the doors' addresses, and serves until SIGINT or SIGTERM. SIGHUP has it
/// read its tokens and its certificate again. Throws if it cannot start.
void run_daemon(const DaemonOptions& options);

}  // namespace camrail
