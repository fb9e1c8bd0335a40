#include "server/doors/http/site_policy.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <stdexcept>

#include "camrail/wire/api_error.hpp"
#include "server/doors/http/target.hpp"

namespace camrail {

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

void SitePolicy::check_host(std::string_view header, const std::string& own_host) const {
  const std::string host = host_of("http://" + std::string(header));
  if (host == own_host || hosts_.contains(host)) return;
  throw ApiError(reason::kForbiddenSite, "the daemon does not answer to the host " + in_quotes(header) +
                                             "; add it with --allow-host");
}

void SitePolicy::check_origin(std::string_view header, const std::string& own_host) const {
  const std::string host = host_of(header);
  if (host == own_host || hosts_.contains(host) ||
      origins_.contains(boost::to_lower_copy(std::string(header))))
    return;
  throw ApiError(reason::kForbiddenSite, "pages from " + in_quotes(header) +
                                             " may not call the daemon; add that with --allow-origin");
}

}  // namespace camrail
