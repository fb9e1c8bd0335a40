#include <csignal>

#include "tests/cli/helpers.hpp"
#include "tests/support/doors.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

class StoredCommands : public DoorTest {
 protected:
  std::vector<std::string> on_daemon(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--server", address()});
    return arguments;
  }

  TempFolder folder;
  std::string dolly = folder.write("dolly.json", kDolly);
  std::string loop = folder.write("loop.json", kLoop);
};
CAMRAIL_ON_BOTH_DOORS(StoredCommands);

TEST_P(StoredCommands, PutListAndDelete) {
  EXPECT_EQ(output_of(on_daemon({"put", dolly})), "dolly: revision 1, 10.000 m, 5.000 s\n");
  const std::string json = output_of(on_daemon({"put", loop, "--name", "峡谷", "--format", "json"}));
  EXPECT_EQ(from_json<v1::RailInfo>(json).name(), "峡谷");
  EXPECT_THAT(output_of(on_daemon({"list"})), testing::ContainsRegex("\ndolly +1 +2 +10.000 +5.000\n峡谷 "));
  EXPECT_EQ(output_of(on_daemon({"delete", "dolly"})), "");
  EXPECT_EQ(output_of(on_daemon({"list", "--format", "jsonl"})), json);
  expect_failure(on_daemon({"sample", "dolly", "--count", "2"}), 1, "dolly");
}

TEST_P(StoredCommands, WhatGetPrintsPutTakes) {
  output_of(on_daemon({"put", loop}));
  const std::string printed = output_of(on_daemon({"get", "loop"}));
  v1::Rail expected = from_json(kLoop);
  expected.set_name("loop");
  EXPECT_EQ(from_json(printed).DebugString(), expected.DebugString());
  EXPECT_THAT(output_of(on_daemon({"put", folder.write("saved.json", printed)})),
              HasSubstr("loop: revision 2"));
}

TEST_P(StoredCommands, AStoredRailAndItsFileGiveTheSameBytes) {
  output_of(on_daemon({"put", loop}));
  for (const char* line : {"sample --count 2500", "sample --fps 23.976 --space unity", "flatten", "bezier"}) {
    std::vector<std::string> command = split(line, ' ');
    command.push_back(loop);
    const std::string from_file = output_of(command);
    command.back() = "loop";
    EXPECT_TRUE(output_of(on_daemon(command)) == from_file) << line;
  }
}

TEST_P(StoredCommands, ARefusedEditLeavesTheRailAsItWas) {
  output_of(on_daemon({"put", dolly, "--expected-revision", "0"}));
  expect_failure(on_daemon({"put", loop, "--name", "dolly", "--expected-revision", "0"}), 1, "revision");
  expect_failure(on_daemon({"delete", "dolly", "--expected-revision", "2"}), 1, "revision");
  expect_failure(on_daemon({"put", folder.write("dolly.json", R"({"points": []})")}), 1,
                 "dolly.json\": points");
  expect_failure(on_daemon({"put", loop, "--name", "a b"}), 1, "a_b");
  EXPECT_THAT(output_of(on_daemon({"info", "dolly"})), testing::ContainsRegex("revision +1\n.*10.000 m"));
}

TEST_P(StoredCommands, WarningsGoToStandardError) {
  const std::string corner =
      folder.write("c.json", R"({"curve": "linear", "points": [[0, 0], [3, 0], [3, 4]]})");
  const Outcome outcome = run_camrail(on_daemon({"put", corner}));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "c: revision 1, 7.000 m, 7.000 s\n");
  EXPECT_THAT(outcome.err, testing::StartsWith("camrail: warning: "));
}

TEST_P(StoredCommands, TheEnvironmentNamesTheServerButNoProxy) {
  EXPECT_EQ(run_camrail({"put", dolly}, {"CAMRAIL_SERVER=" + address()}).status, 0);
  // The TCP door is no proxy, so going through it would fail.
  const std::string proxy = "http://127.0.0.1:" + std::to_string(daemon.port("tcp"));
  const Outcome outcome = run_camrail(
      on_daemon({"list"}), {"CAMRAIL_SERVER=nonsense", "grpc_proxy=" + proxy, "no_grpc_proxy=", "no_proxy="});
  EXPECT_THAT(outcome.out, HasSubstr("dolly")) << outcome.err;
}

TEST_P(StoredCommands, AnAbsentDaemonGivesStatus1AndAHint) {
  daemon.process().signal(SIGKILL);
  daemon.process().wait();
  expect_failure(on_daemon({"list"}), 1, "camrail serve");
}

}  // namespace
}  // namespace camrail::test
