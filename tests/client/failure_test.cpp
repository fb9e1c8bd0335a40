#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "camrail/client/client.hpp"
#include "camrail/document/framing.hpp"
#include "camrail/link/address.hpp"
#include "tests/support/process.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string framed(std::string_view json) {
  std::string bytes;
  append_framed(bytes, from_json<v1::ServerMessage>(json).SerializeAsString());
  return bytes;
}

/// A loopback port that takes connections, reads only a hello, and says only what a test gives it.
class ScriptedPeer : public testing::Test {
 protected:
  void SetUp() override {
    auto* generic = reinterpret_cast<sockaddr*>(&endpoint_);
    socklen_t size = sizeof endpoint_;
    endpoint_.sin_family = AF_INET;
    endpoint_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    ASSERT_EQ(bind(listener_, generic, size), 0);
    ASSERT_EQ(listen(listener_, 4), 0);
    ASSERT_EQ(getsockname(listener_, generic, &size), 0);
  }

  void TearDown() override {
    close(peer_);
    close(listener_);
  }

  std::string address(const std::string& door) const {
    return door + "://127.0.0.1:" + std::to_string(ntohs(endpoint_.sin_port));
  }

  /// A client whose hello has been met with `greeting`.
  Client connect(const ClientOptions& options = {},
                 const std::string& greeting = framed(R"({"id": 1, "hello": {}})")) {
    const std::jthread greeter([&] {
      peer_ = accept(listener_, nullptr, nullptr);
      std::array<char, 256> hello{};
      EXPECT_GT(read(peer_, hello.data(), hello.size()), 0);
      say(greeting);
    });
    return Client(address("tcp"), options);
  }

  void say(const std::string& bytes) const {
    EXPECT_EQ(write(peer_, bytes.data(), bytes.size()), std::ssize(bytes));
  }

  void say_and_close(const std::string& bytes) {
    say(bytes);
    close(std::exchange(peer_, -1));
  }

 private:
  int listener_ = socket(AF_INET, SOCK_STREAM, 0);
  int peer_ = -1;
  sockaddr_in endpoint_{};
};

TEST_F(ScriptedPeer, AnErrorBeforeTheCloseIsTheCauseOfEveryLaterFailure) {
  Client client = connect();
  say_and_close(framed(R"({"error": {"reason": "TOO_MANY_CONNECTIONS"}})"));
  for (int i = 0; i < 3; ++i) EXPECT_EQ(failure_of([&] { client.hello(); }).reason(), "TOO_MANY_CONNECTIONS");
}

TEST_F(ScriptedPeer, WhatCameBeforeTheCloseIsDeliveredFirst) {
  Client client = connect();
  say_and_close(framed(R"({"error": {"reason": "OLD"}})") + framed(R"({"id": 5})") +
                framed("{}").substr(0, 2));
  EXPECT_EQ(client.receive(test::kPatience).value().error().reason(), "OLD");
  EXPECT_EQ(client.receive(std::chrono::nanoseconds::max()).value().id(), 5);
  EXPECT_EQ(failure_of([&] { client.receive(test::kPatience); }).reason(), "CONNECTION_FAILED");
}

TEST_F(ScriptedPeer, AnotherKindOfServerIsNamedAsSuch) {
  EXPECT_THAT(failure_of([&] { connect({}, "HTTP/1.1 400 Bad Request\r\n\r\n"); }).message(),
              HasSubstr("not a camrail TCP door"));
}

TEST_F(ScriptedPeer, AnAnswerOfTheWrongKindIsNotTakenForAnEmptyOne) {
  Client client = connect();
  say_and_close(framed(R"({"id": 2, "hello": {}})"));
  EXPECT_EQ(failure_of([&] { client.list(); }).reason(), "MALFORMED_MESSAGE");
}

TEST_F(ScriptedPeer, EveryWaitHasADeadline) {
  Client client = connect({.call_timeout = 1s});
  EXPECT_EQ(failure_of([&] { Client(address("grpc"), {.connect_timeout = 50ms}).hello(); }).reason(),
            "TIMED_OUT");
  EXPECT_FALSE(client.receive(1ms).has_value());
  EXPECT_EQ(failure_of([&] { client.hello(); }).reason(), "TIMED_OUT");
  EXPECT_THAT(failure_of([&] { client.info(std::string(64 << 20, 'x')); }).message(),
              HasSubstr("timed out sending"));
}

TEST_F(ScriptedPeer, EachOfSeveralAddressesHasAShareOfTheTimeAndIsNamed) {
  const std::string both = address("tcp") + "," + address("grpc");
  const v1::Error error = failure_of([&] { Client(both, {.connect_timeout = 200ms}).hello(); });
  EXPECT_EQ(error.reason(), "CONNECTION_FAILED");
  EXPECT_THAT(error.message(), HasSubstr("no answer from " + address("tcp")));
  EXPECT_THAT(error.message(), HasSubstr(address("grpc")));
}

TEST(Address, InAListOneWithNoSchemeTakesThatBeforeIt) {
  std::string texts;
  for (const Address& address : Address::parse_list("tls://a:1 , [::1]:2,grpc://c:3,d:4"))
    texts += address.text() + " ";
  EXPECT_EQ(texts, "tls://a:1 tls://[::1]:2 grpc://c:3 grpc://d:4 ");
  for (const char* text : {"", "a:1,tcp://b:2", "tcp://a:1,", "tcp://a:1,,b:2", "tcp://a:1,b"}) {
    EXPECT_EQ(failure_of([&] { Address::parse_list(text); }).field(), "address") << text;
  }
}

TEST(Address, ReadsNamesAndBothKindsOfLiteral) {
  for (const char* text : {"tcp://127.0.0.1:7450", "grpc://stage-1.local:65535", "tcp://[fe80::1%eth0]:1"}) {
    EXPECT_EQ(Address::parse(text).text(), text);
  }
  const Address address = Address::parse("grpc://[::1]:7451/");
  EXPECT_EQ(address.door, Address::Door::kGrpc);
  EXPECT_EQ(address.host, "::1");
  EXPECT_EQ(address.port, 7451);
}

TEST(Address, ARefusalNamesThePartAtFault) {
  const auto refusal = [](const char* text) { return failure_of([&] { Address::parse(text); }).message(); };
  for (const char* text : {"", "localhost:7450", "http://localhost:7450"}) {
    EXPECT_THAT(refusal(text), HasSubstr("must be tcp://HOST:PORT")) << text;
  }
  for (const char* text :
       {"tcp://", "tcp://host", "tcp://[::1]", "tcp://h:0", "tcp://h:65536", "tcp://h:1/x"}) {
    EXPECT_THAT(refusal(text), HasSubstr("port from 1 to 65535")) << text;
  }
  for (const char* text : {"tcp://:1", "tcp://::1:7450", "tcp://[]:1", "grpc://a/b:1"}) {
    EXPECT_THAT(refusal(text), HasSubstr("needs a host")) << text;
  }
}

}  // namespace
}  // namespace camrail
