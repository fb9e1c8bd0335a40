#include "tests/bench/rig.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>
#include <utility>

#include "camrail/client/client.hpp"
#include "camrail/client/commands.hpp"
#include "camrail/document/framing.hpp"
#include "tests/bench/winding.hpp"

namespace camrail::test {
namespace {

template <typename Result>
Result checked(Result result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

const cpu_set_t kAllowedCpus = []() noexcept {
  cpu_set_t cpus{};
  ::sched_getaffinity(0, sizeof cpus, &cpus);
  return cpus;
}();

Line loopback(std::uint16_t port, int type, int (*attach)(int, const sockaddr*, socklen_t)) {
  Line line(::socket(AF_INET, type | SOCK_CLOEXEC, 0));
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  checked(attach(line.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "loopback");
  return line;
}

std::vector<std::string> bare_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   std::filesystem::read_symlink("/proc/self/exe").replace_filename("bare_server"));
  return arguments;
}

}  // namespace

std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

double percentile_us(std::vector<std::int64_t> times_ns, double percent) {
  std::ranges::sort(times_ns);
  const auto rank = static_cast<std::size_t>(percent / 100 * static_cast<double>(times_ns.size() - 1));
  return static_cast<double>(times_ns.at(rank)) / 1000;
}

v1::Rail winding_rail(const std::string& name, int points) {
  v1::Rail rail;
  rail.set_name(name);
  rail.set_alpha(0);
  for (int i = 0; i < points; ++i) {
    v1::Vec3& position = *rail.add_points()->mutable_position();
    const Vec3 point = winding_point(i);
    position.set_x(point.x);
    position.set_y(point.y);
    position.set_z(point.z);
  }
  return rail;
}

std::string framed(const google::protobuf::Message& message) {
  std::string bytes;
  append_framed(bytes, message.SerializeAsString());
  return bytes;
}

void pin(pid_t process, int cpu) {
  std::vector<int> allowed;
  for (int one = 0; one < CPU_SETSIZE; ++one) {
    if (CPU_ISSET(one, &kAllowedCpus)) allowed.push_back(one);
  }
  cpu_set_t cpus{};
  CPU_SET(allowed.at(cpu), &cpus);
  checked(::sched_setaffinity(process, sizeof cpus, &cpus), "sched_setaffinity");
  if (process == 0) return;
  for (const auto& task : std::filesystem::directory_iterator("/proc/" + std::to_string(process) + "/task")) {
    ::sched_setaffinity(std::stoi(task.path().filename()), sizeof cpus, &cpus);
  }
}

void unpin() { checked(::sched_setaffinity(0, sizeof kAllowedCpus, &kAllowedCpus), "sched_setaffinity"); }

PlayingDaemon::PlayingDaemon() {
  Client client(address("tcp"));
  client.put(winding_rail("winding", 64));
  v1::PlaybackSettings settings;
  settings.set_loop(v1::LOOP_LOOP);
  client.command("winding", {commands::configure(settings), commands::play()});
}

BareServer::BareServer(std::vector<std::string> arguments) : Process(bare_command(std::move(arguments))) {
  if (!eventually([&] { return out().ends_with('\n'); })) throw std::runtime_error("bare_server: " + err());
}

Line::Line(int descriptor) : descriptor_(checked(descriptor, "socket")) {
  const int on = 1;
  ::setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

Line::Line(Line&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

Line::~Line() { ::close(descriptor_); }

Line Line::to(std::uint16_t port, int type) { return loopback(port, type, ::connect); }

Line Line::listening(int type) {
  Line line = loopback(0, type, ::bind);
  if (type == SOCK_STREAM) checked(::listen(line.descriptor_, SOMAXCONN), "listen");
  return line;
}

std::uint16_t Line::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  checked(::getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
  return ntohs(address.sin_port);
}

Line Line::accept() const { return Line(::accept(descriptor_, nullptr, nullptr)); }

void Line::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(checked(::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send"));
  }
}

std::string_view Line::receive() const {
  static thread_local std::array<char, 65536> buffer;
  const ssize_t count = checked(::recv(descriptor_, buffer.data(), buffer.size(), 0), "recv");
  if (count == 0) throw std::runtime_error("the other side closed");
  return {buffer.data(), static_cast<std::size_t>(count)};
}

void Line::stamp_arrivals() const {
  const int on = 1;
  ::setsockopt(descriptor_, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
}

std::pair<std::size_t, std::int64_t> Line::receive_stamped(std::span<char> room) const {
  iovec bytes{room.data(), room.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> control{};
  msghdr header{nullptr, 0, &bytes, 1, control.data(), control.size(), 0};
  const ssize_t count = ::recvmsg(descriptor_, &header, 0);
  if (count <= 0) throw std::runtime_error("the line was closed");
  timespec stamp{};
  std::memcpy(&stamp, control.data() + CMSG_LEN(0), sizeof stamp);
  return {count, stamp.tv_sec * 1'000'000'000 + stamp.tv_nsec};
}

}  // namespace camrail::test
