// The baselines of the daemon's benchmarks: servers that do no work. Each prints its port on loopback.
//
//   bare_server echo                  sends one TCP client's bytes back
//   bare_server grpc                  answers each message of one gRPC stream with an empty one
//   bare_server feed COUNT HZ BYTES   writes a stamped frame of that size to COUNT sockets
//   bare_server output PORT HZ        sends a datagram as long as FreeD's to that port
//
// The last two keep between the daemon's ticks.

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>

#include <iostream>
#include <thread>

#include "tests/bench/rig.hpp"

namespace camrail::test {
namespace {

Line announced_listener() {
  Line listener = Line::listening();
  std::cout << listener.port() << '\n' << std::flush;
  return listener;
}

void echo() {
  const Line line = announced_listener().accept();
  while (true) line.send(line.receive());
}

void empty_grpc_stream() {
  int port = 0;
  grpc::AsyncGenericService service;
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.RegisterAsyncGenericService(&service);
  const auto queue = builder.AddCompletionQueue();
  const auto server = builder.BuildAndStart();
  std::cout << port << '\n' << std::flush;

  grpc::GenericServerContext context;
  grpc::GenericServerAsyncReaderWriter stream(&context);
  const auto finish = [&] {
    void* tag = nullptr;
    bool ok = false;
    return queue->Next(&tag, &ok) && ok;
  };
  const grpc::Slice nothing;
  const grpc::ByteBuffer answer(&nothing, 1);
  grpc::ByteBuffer request;
  service.RequestCall(&context, &stream, queue.get(), queue.get(), &stream);
  while (finish()) {
    stream.Read(&request, &stream);
    if (!finish()) break;
    stream.Write(answer, &stream);
  }
}

/// Sleeps until halfway between two ticks. Returns the earlier tick, and the time.
std::pair<std::int64_t, std::int64_t> await_offbeat(std::int64_t rate_hz) {
  constexpr std::int64_t kSecond = 1'000'000'000;
  static const std::int64_t start_ns = now_ns() / kSecond * kSecond;
  const std::int64_t tick = ((now_ns() - start_ns) * 2 * rate_hz / kSecond + 1) / 2;
  const std::int64_t due_ns = start_ns + (2 * tick + 1) * kSecond / (2 * rate_hz);
  std::this_thread::sleep_until(std::chrono::system_clock::time_point(std::chrono::nanoseconds(due_ns)));
  return {tick, due_ns};
}

void output(std::uint16_t port, std::int64_t rate_hz) {
  const Line line = Line::to(port, SOCK_DGRAM);
  std::cout << line.port() << '\n' << std::flush;
  while (true) {
    await_offbeat(rate_hz);
    line.send(std::string(29, ' '));
  }
}

void feed(int count, std::int64_t rate_hz, std::size_t bytes) {
  const Line listener = announced_listener();
  std::vector<Line> lines;
  lines.reserve(count);
  for (int i = 0; i < count; ++i) lines.push_back(listener.accept());
  v1::ServerMessage message;
  message.mutable_frame()->set_rail(std::string(bytes, ' '));
  while (true) {
    const auto [tick, due_ns] = await_offbeat(rate_hz);
    message.mutable_frame()->set_tick(tick);
    message.mutable_frame()->set_server_time_ns(due_ns);
    const std::string frame = framed(message);
    for (const Line& line : lines) line.send(frame);
  }
}

}  // namespace
}  // namespace camrail::test

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.at(0) == "echo") camrail::test::echo();
  if (words.at(0) == "grpc") camrail::test::empty_grpc_stream();
  if (words.at(0) == "output") camrail::test::output(std::stoi(words.at(1)), std::stoi(words.at(2)));
  camrail::test::feed(std::stoi(words.at(1)), std::stoi(words.at(2)), std::stoul(words.at(3)));
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
