#include "server/doors/http/site_policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <stdexcept>

#include "camrail/wire/api_error.hpp"
#include "server/doors/http/target.hpp"

namespace camrail {
namespace {

/// As a browser writes it; empty unless the node has a well-formed HTTP address.
std::string origin_of(const v1::Node& node) {
  std::string origin = boost::to_lower_copy(node.http());
  if (host_of(origin).empty() || origin.find_first_of("?#") != std::string::npos) return {};
  const std::string_view usual_port = origin.starts_with("https:") ? ":443" : ":80";
  if (origin.ends_with(usual_port)) origin.resize(origin.size() - usual_port.size());
  return origin;
}

bool is_own_name(const v1::Cluster& cluster, const std::string& host) {
  return !host.empty() && std::ranges::any_of(cluster.nodes(), [&](const v1::Node& node) {
    return node.name() == cluster.node() && host_of(node.http()) == host;
  });
}

bool is_nodes_page(const v1::Cluster& cluster, const std::string& origin) {
  return !origin.empty() && std::ranges::any_of(cluster.nodes(), [&](const v1::Node& node) {
    return origin_of(node) == origin;
  });
}

}  // namespace

SitePolicy::SitePolicy(const std::vector<std::string>& hosts, const std::vector<std::string>& origins) {
  for (const std::string& given : hosts) {
    const std::string host = host_of("http://" + given);
    if (host.empty() || host.find('*') != std::string::npos) {
      throw std::invalid_argument("--allow-host takes one name, such as stage.local; not " +
                                  in_quotes(given));
    }
    hosts_.insert(host);
  }
  for (std::string origin : origins) {
    if (origin.ends_with('/')) origin.pop_back();
    if (host_of(origin).empty() || origin.find('*') != std::string::npos) {
      throw std::invalid_argument(
          "--allow-origin takes one origin, such as https://tools.example:8443; not " + in_quotes(origin));
    }
    origins_.insert(boost::to_lower_copy(origin));
  }
}

void SitePolicy::check_host(std::string_view header, const std::string& own_host,
                            const ClusterNow& cluster) const {
  const std::string host = host_of("http://" + std::string(header));
  if (host == own_host || hosts_.contains(host) || is_own_name(cluster(), host)) return;
  throw ApiError(reason::kForbiddenSite, "the daemon does not answer to the host " + in_quotes(header) +
                                             "; add it with --allow-host");
}

void SitePolicy::check_origin(std::string_view header, const std::string& own_host,
                              const ClusterNow& cluster) const {
  const std::string host = host_of(header);
  const std::string origin = boost::to_lower_copy(std::string(header));
  if (host == own_host || hosts_.contains(host) || origins_.contains(origin) ||
      is_nodes_page(cluster(), origin))
    return;
  throw ApiError(reason::kForbiddenSite, "pages from " + in_quotes(header) +
                                             " may not call the daemon; add that with --allow-origin");
}

std::string content_policy(const v1::Cluster& cluster) {
  std::string nodes;
  for (const v1::Node& node : cluster.nodes()) {
    std::string origin = origin_of(node);
    if (origin.empty()) continue;
    // A policy has no way to write other hosts, such as an IPv6 address, so only their port is held to.
    const std::string host = host_of(origin);
    if (host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") != std::string::npos)
      origin.replace(origin.find("//") + 2, host.size(), "*");
    nodes += fmt::format(" {} ws{}", origin, origin.substr(std::string_view("http").size()));
  }
  return "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; "
         "img-src 'self' blob: data:; connect-src 'self' blob: data:" +
         nodes + "; frame-ancestors 'none'";
}

}  // namespace camrail
