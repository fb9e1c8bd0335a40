#include <gmock/gmock.h>

#include <csignal>
#include <list>

#include "camrail/client/client.hpp"
#include "tests/support/doors.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/raw_connection.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

class Lifecycle : public DoorTest {};
CAMRAIL_ON_BOTH_DOORS(Lifecycle);

Outcome serve(const std::filesystem::path& data,
              std::vector<std::string> arguments = {"--tcp-port=0", "--grpc-port=0", "--http-port=0"}) {
  arguments.insert(arguments.begin(), {"serve", "--data", data});
  return run_camrail(arguments);
}

TEST_P(Lifecycle, AcknowledgedEditsSurviveAKill) {
  Client client(address());
  const std::uint64_t clock_id = client.hello().clock_id();
  client.put(line_rail("kept", 1));
  client.put(line_rail("deleted", 1));
  client.remove("deleted");
  client.put(line_rail("kept", 7));
  daemon.restart();

  client = Client(address());
  const auto rails = client.list();
  ASSERT_EQ(rails.size(), 1U);
  EXPECT_EQ(rails[0].revision(), 2U);
  EXPECT_NEAR(rails[0].length_m(), 7, 1e-12);
  EXPECT_EQ(client.put(line_rail("deleted", 1), 0).revision(), 2U);
  EXPECT_NE(client.hello().clock_id(), clock_id);
}

TEST_P(Lifecycle, ASignalStopsItCleanlyWithStreamsOpen) {
  for (const int signal : {SIGINT, SIGTERM}) {
    daemon.restart();
    Client idle(address());
    idle.put(line_rail("a", 1));
    Client deaf(address());
    for (int i = 0; i < 5; ++i) deaf.send(batch_request("a", 4096));
    // By the end of these, a write to the deaf client is stuck.
    for (int i = 0; i < 2; ++i) idle.call(batch_request("a", 4096));
    const RawConnection silent(daemon.port(GetParam()));
    daemon.process().signal(signal);
    EXPECT_EQ(daemon.process().wait().status, 0);
    EXPECT_EQ(error_of([&] { idle.hello(); }).code(), v1::CODE_UNAVAILABLE);
  }
}

TEST_P(Lifecycle, APortInUseIsNamedWithItsFlag) {
  const TempFolder data;
  const std::string flag = "--" + GetParam() + "-port";
  const std::string port = std::to_string(daemon.port(GetParam()));
  const Outcome second = serve(
      data.path(), {flag, port, "--http-port=0", GetParam() == "tcp" ? "--grpc-port=0" : "--tcp-port=0"});
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, testing::AllOf(HasSubstr(port + ": the port is in use"), HasSubstr(flag)));
  EXPECT_EQ(second.out, "");
}

TEST_P(Lifecycle, ADoorOutlivesAShortageOfDescriptors) {
  daemon.process().limit_descriptors(64);
  {
    std::list<RawConnection> crowd;
    for (int i = 0; i < 80; ++i) crowd.emplace_back(daemon.port(GetParam()));
    ASSERT_TRUE(
        eventually([&] { return daemon.process().err().find("cannot accept") != std::string::npos; }));
  }
  EXPECT_TRUE(Client(address()).list().empty());
}

TEST(Serve, RefusesAFolderThatAnotherDaemonHolds) {
  const Daemon first;
  const Outcome second = serve(first.data());
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("another daemon holds it"));
}

TEST(Serve, RefusesADamagedDatabaseByName) {
  const TempFolder data;
  const std::string file = data.write("camrail.db", std::string(4096, '!'));
  const Outcome outcome = serve(data.path());
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr(file));
}

TEST(Serve, RefusesToListenBeyondLoopbackUnasked) {
  const TempFolder data;
  const Outcome outcome = serve(data.path(), {"--listen", "0.0.0.0"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("--insecure"));
  EXPECT_TRUE(std::filesystem::is_empty(data.path()));
}

TEST(Serve, KeepsItsDataInTheXdgFolderByDefault) {
  const TempFolder home;
  const Process daemon(camrail_command({"serve", "--tcp-port=0", "--grpc-port=0", "--http-port=0"}),
                       {"XDG_DATA_HOME=" + home.path().string()});
  ASSERT_TRUE(eventually([&] { return !daemon.out().empty(); }));
  EXPECT_TRUE(std::filesystem::exists(home.path() / "camrail/camrail.db"));
}

TEST(Serve, AFileReplacesItsRailOnlyWhenTheyDiffer) {
  const TempFolder folder;
  Daemon daemon({folder.write("a.json", R"({"points": [[0, 0], [5, 0]]})")});
  daemon.restart();
  EXPECT_EQ(Client(daemon.address("tcp")).put(line_rail("a", 9)).revision(), 2U);
  daemon.restart();
  EXPECT_NEAR(Client(daemon.address("tcp")).info("a").length_m(), 5, 1e-9);
}

TEST(Serve, KeepStoredLeavesAUsersEdit) {
  const TempFolder folder;
  Daemon daemon({"--keep-stored", folder.write("a.json", R"({"points": [[0, 0], [5, 0]]})")});
  Client(daemon.address("tcp")).put(line_rail("a", 9), 1);
  daemon.restart();
  EXPECT_NEAR(Client(daemon.address("tcp")).info("a").length_m(), 9, 1e-9);
}

}  // namespace
}  // namespace camrail::test
