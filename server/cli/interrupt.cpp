#include "server/cli/interrupt.hpp"

#include <poll.h>
#include <unistd.h>

#include <csignal>

namespace camrail::cli {
namespace {

volatile std::sig_atomic_t signalled = 0;

}  // namespace

void catch_signals() {
  // Without SA_RESTART, so that a signal also ends a write to a full pipe.
  struct sigaction action {};
  action.sa_handler = [](int) { signalled = 1; };
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  // What nohup has turned off stays off.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

bool interrupted() { return signalled != 0; }

bool output_closed() {
  pollfd output{STDOUT_FILENO, 0, 0};
  return ::poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP)) != 0;
}

}  // namespace camrail::cli
