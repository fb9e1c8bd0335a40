#include "tests/support/daemon.hpp"

#include <stdexcept>
#include <utility>

namespace camrail::test {

Daemon::Daemon(std::vector<std::string> arguments) : arguments_(std::move(arguments)) { restart(); }

void Daemon::restart() {
  std::vector<std::string> command = camrail_command({"serve", "--data", data()});
  for (const auto& [door, port] : ports_) command.push_back("--" + door + "-port=" + std::to_string(port));
  command.insert(command.end(), arguments_.begin(), arguments_.end());
  process_.emplace(command);
  eventually([&] { return process_->out().ends_with('\n') || !process_->running(); });
  const std::string line = process_->out();
  for (auto& [door, port] : ports_) {
    const std::string key = '"' + door + R"(":"127.0.0.1:)";
    const std::size_t place = line.find(key);
    if (place == std::string::npos) throw std::runtime_error("the daemon did not start: " + process_->err());
    port = static_cast<std::uint16_t>(std::stoi(line.substr(place + key.size())));
  }
}

std::string Daemon::address(const std::string& door) const {
  return door + "://127.0.0.1:" + std::to_string(port(door));
}

}  // namespace camrail::test
