#include "server/cluster/options.hpp"

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "camrail/document/names.hpp"
#include "camrail/link/host_port.hpp"
#include "camrail/rail/invalid_input.hpp"

namespace camrail {

ClusterOptions ClusterOptions::parse(std::string_view url) {
  constexpr std::uint16_t kEtcdPort = 2379;
  const bool tls = url.starts_with("etcds://");
  const std::size_t start = url.find("://") + 3;
  const std::size_t slash = url.find('/', start);
  if ((!tls && !url.starts_with("etcd://")) || slash == std::string_view::npos)
    throw InvalidInput("", "must be etcd://HOST:PORT[,HOST:PORT...]/SHOW, or etcds:// for TLS");
  ClusterOptions options{{}, tls, std::string(url.substr(slash + 1))};
  check_name(options.show, "its show");
  boost::split(options.etcd, url.substr(start, slash - start), [](char c) { return c == ','; });
  for (std::string& member : options.etcd)
    member = HostPort::parse(boost::trim_copy(member), kEtcdPort).authority();
  return options;
}

}  // namespace camrail
