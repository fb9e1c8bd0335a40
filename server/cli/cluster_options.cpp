#include "server/cli/cluster_options.hpp"

#include <fmt/core.h>

#include "camrail/rail/invalid_input.hpp"
#include "server/cli/options.hpp"

namespace camrail::cli {
namespace {

constexpr Option kCluster{"--cluster", "URL",
                          "Be a node of etcd://HOST:PORT[,HOST:PORT...]/SHOW; etcds:// for TLS"};
constexpr Option kNode{"--node", "NAME", "This node's name in the cluster"};
constexpr Option kAdvertise{"--advertise", "HOST",
                            "How other nodes and pages reach it; default: as --listen"};
constexpr Option kViewersOnly{"--viewers-only", "", "Never lead, and never send an output",
                              Option::Kind::kSwitch};
constexpr Option kEtcdCa{"--etcd-ca-file", "FILE",
                         "The certificates to trust for etcd; default: the system's"};
constexpr Option kEtcdCert{"--etcd-cert", "FILE", "A client certificate to show etcd"};
constexpr Option kEtcdKey{"--etcd-key", "FILE", "Its key"};
constexpr Option kNodeCa{"--node-ca-file", "FILE",
                         "The certificates to trust for other nodes; default: --tls-cert"};
constexpr std::initializer_list<Option> kOfNodes{kNode,     kAdvertise, kViewersOnly, kEtcdCa,
                                                 kEtcdCert, kEtcdKey,   kNodeCa};

ClusterOptions parsed_url(const Arguments& arguments) try {
  return ClusterOptions::parse(*arguments.text(kCluster));
} catch (const InvalidInput& rule) {
  throw UsageError(fmt::format("--cluster {}: {}", in_quotes(*arguments.text(kCluster)), rule.what()));
}

}  // namespace

Command with_cluster_options(Command command) {
  command.options.push_back(kCluster);
  command.options.insert(command.options.end(), kOfNodes);
  return command;
}

std::optional<ClusterOptions> read_cluster(const Arguments& arguments) {
  if (!arguments.has(kCluster)) {
    for (const Option& option : kOfNodes) {
      if (arguments.has(option)) throw UsageError(fmt::format("{} needs --cluster", option.name));
    }
    return std::nullopt;
  }
  ClusterOptions options = parsed_url(arguments);
  if (!arguments.has(kNode)) throw UsageError("--cluster needs --node, with a name that no other node has");
  if (arguments.count({kEtcdCert, kEtcdKey}) == 1) throw UsageError("--etcd-cert and --etcd-key go together");
  if (!options.etcd_tls && arguments.count({kEtcdCa, kEtcdCert}) != 0)
    throw UsageError("certificates for etcd need --cluster to start with etcds://");
  options.node = rail_name(arguments, kNode);
  options.advertise = arguments.text(kAdvertise).value_or("");
  options.viewers_only = arguments.has(kViewersOnly);
  options.etcd_ca = arguments.text(kEtcdCa).value_or("");
  options.etcd_certificate = arguments.text(kEtcdCert).value_or("");
  options.etcd_key = arguments.text(kEtcdKey).value_or("");
  options.node_ca = arguments.text(kNodeCa).value_or("");
  return options;
}

}  // namespace camrail::cli
