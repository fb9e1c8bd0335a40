#include "server/cli/node_table.hpp"

#include <fmt/format.h>

#include "camrail/document/json_words.hpp"
#include "server/cli/output.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

std::string node_role(const v1::Node& node) {
  if (node.leader()) return "leader";
  return node.viewers_only() ? "viewers" : "standby";
}

/// In commits, and for how long.
std::string node_lag(const v1::Node& node) {
  return node.lag_commits() == 0 ? "0" : fmt::format("{}/{:.1f}s", node.lag_commits(), node.lag_s());
}

std::vector<std::string> node_row(const v1::Node& node) {
  const auto known = [](const std::string& text) { return text.empty() ? "-" : text; };
  // The rest of what a node last said is no longer so.
  const auto live = [&](const std::string& text) { return node.state() == v1::NODE_STATE_DOWN ? "-" : text; };
  return {node.name(),
          enum_word(schema::NodeState::kWords, node.state()),
          live(node_role(node)),
          live(node.sending() ? "yes" : "no"),
          live(node.has_quorum() ? "yes" : "no"),
          live(node_lag(node)),
          live(decimal(static_cast<double>(node.clock_error_ns()) / 1e6)),
          live(std::to_string(node.clients())),
          known(node.version()),
          known(node.tcp())};
}

}  // namespace

void print_cluster(const v1::Cluster& cluster) {
  if (cluster.nodes().empty()) return;
  const std::string lead = cluster.leader().empty() ? "no quorum, so changes are refused"
                                                    : "led by " + printable(cluster.leader());
  print_line(fmt::format("\nshow {}, as node {} sees it: {}", printable(cluster.show()),
                         printable(cluster.node()), lead));
  Table nodes{{"NODE", "STATE", "ROLE", "SENDING", "QUORUM", "LAG", "CLOCK_ERROR_MS", "CLIENTS", "VERSION",
               "ADDRESS"}};
  Table faults{{"NODE", "FAULT"}};
  for (const v1::Node& node : cluster.nodes()) {
    nodes.push_back(node_row(node));
    if (!node.fault().empty()) faults.push_back({node.name(), node.fault()});
  }
  print_section(std::move(nodes));
  print_section(std::move(faults));
}

}  // namespace camrail::cli
