#include "tests/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <thread>

namespace camrail::test {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

Process::Process(std::vector<std::string> command, std::vector<std::string> environment) {
  // The user's own settings must not send a test to their daemon.
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("CAMRAIL_")) environment.emplace_back(*entry);
  }
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);
  const std::string out = output_.write("out", "");
  const std::string err = output_.write("err", "");
  id_ = ::fork();
  if (id_ < 0) throw std::runtime_error("cannot fork");
  if (id_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
  ::dup2(::open(out.c_str(), O_WRONLY), STDOUT_FILENO);
  ::dup2(::open(err.c_str(), O_WRONLY), STDERR_FILENO);
  ::closefrom(STDERR_FILENO + 1);
  ::execvpe(arguments[0], arguments.data(), variables.data());
  ::_exit(127);
}

Process::~Process() {
  if (!running()) return;
  ::kill(id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
}

bool Process::running() {
  int status = 0;
  if (!status_ && ::waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

void Process::signal(int number) {
  if (running()) ::kill(id_, number);
}

Outcome Process::wait() {
  if (!eventually([&] { return !running(); })) throw std::runtime_error("the process did not end: " + err());
  return {*status_, out(), err()};
}

std::string Process::out() const { return read_file(output_.path() / "out"); }

std::string Process::err() const { return read_file(output_.path() / "err"); }

std::size_t Process::peak_memory_bytes() const {
  const std::string status = read_file("/proc/" + std::to_string(id_) + "/status");
  const std::string key = "VmHWM:";
  return 1024 * std::stoul(status.substr(status.find(key) + key.size()));
}

void Process::limit_descriptors(std::size_t count) const {
  const rlimit limit{count, count};
  if (::prlimit(id_, RLIMIT_NOFILE, &limit, nullptr) != 0) throw std::runtime_error("cannot set the limit");
}

std::vector<std::string> camrail_command(const std::vector<std::string>& arguments) {
  std::vector<std::string> command{CAMRAIL_BINARY};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

Outcome run_camrail(const std::vector<std::string>& arguments, std::vector<std::string> environment) {
  return Process(camrail_command(arguments), std::move(environment)).wait();
}

}  // namespace camrail::test
