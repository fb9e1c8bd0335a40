#include <gmock/gmock.h>

#include <limits>
#include <random>

#include "camrail/client/client.hpp"
#include "camrail/client/connect.hpp"
#include "tests/support/doors.hpp"
#include "tests/support/messages.hpp"
#include "tests/support/raw_connection.hpp"

namespace camrail::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t kMiB = std::size_t{1} << 20U;

/// After every test, a bystander's connection and the stored rail must be as they were.
class BadInput : public DoorTest {
 protected:
  void SetUp() override { bystander.put(line_rail("a", 10)); }

  void TearDown() override {
    const v1::Frame end = bystander.sample("a", at_fraction(1));
    EXPECT_EQ(end.revision(), 1U);
    EXPECT_NEAR(end.position().y(), 10, 1e-12);
  }

  /// Sends any bytes as one message, always on the same connection.
  v1::ServerMessage exchange(const std::string& bytes) {
    const Deadline deadline = std::chrono::steady_clock::now() + kPatience;
    if (!raw_) raw_ = connect_door(Address::parse(address()), {}, deadline, {});
    raw_->start_write(bytes);
    std::vector<std::string> answers;
    while ((answers.empty() || raw_->writing()) && raw_->advance(deadline, answers)) {
    }
    v1::ServerMessage answer;
    EXPECT_TRUE(answer.ParseFromString(answers.at(0)));
    return answer;
  }

  v1::ServerMessage exchange(const v1::ClientMessage& request) {
    return exchange(request.SerializeAsString());
  }

  Client bystander{address()};

 private:
  std::unique_ptr<Transport> raw_;
};
CAMRAIL_ON_BOTH_DOORS(BadInput);

TEST_P(BadInput, EachBadRequestGetsItsOwnErrorAndTheStreamLivesOn) {
  const v1::ServerMessage cut =
      exchange(sample_request("a", at_distance(1), 7).SerializeAsString().substr(0, 6));
  EXPECT_EQ(cut.id(), 7U);
  EXPECT_EQ(cut.error().reason(), "MALFORMED_MESSAGE");
  EXPECT_EQ(exchange("\x08\x01").error().reason(), "UNKNOWN_REQUEST");
  EXPECT_THAT(exchange(sample_request("nope", at_distance(1))).error().message(), HasSubstr("\"nope\""));
  EXPECT_EQ(exchange(sample_request("a", at_distance(std::nan("")))).error().field(), "playhead.distance_m");
  EXPECT_EQ(exchange(sample_request("a", {})).error().field(), "playhead");
  EXPECT_NEAR(exchange(sample_request("a", at_distance(1))).sample().position().y(), 1, 1e-12);
}

TEST_P(BadInput, ANonFinitePointIsNamed) {
  v1::Rail rail = line_rail("a", 5, 4);
  rail.mutable_points(3)->mutable_position()->set_y(std::numeric_limits<double>::infinity());
  EXPECT_EQ(exchange(put_request(rail)).error().field(), "points[3].position.y");
}

TEST_P(BadInput, AFieldFromANewerSchemaIsRefusedInARail) {
  v1::Rail rail = line_rail("a", 5);
  v1::Point::GetReflection()->MutableUnknownFields(rail.mutable_points(1))->AddVarint(999, 1);
  EXPECT_EQ(exchange(put_request(rail)).error().field(), "points[1].#999");
}

TEST_P(BadInput, ALongNameIsCutBetweenCharactersInTheError) {
  std::string name = "x";
  for (int i = 0; i < 50'000; ++i) name += "é";
  const v1::Error error = exchange(sample_request(name, at_distance(1))).error();
  EXPECT_EQ(error.reason(), "RAIL_NOT_FOUND");
  EXPECT_LT(error.message().size(), 300U);
}

TEST_P(BadInput, RandomDamageToARequestIsAlwaysAnswered) {
  v1::Rail other = line_rail("other", 5, 4);
  other.set_curve(v1::CURVE_CATMULL_ROM);
  const std::array seeds{put_request(other).SerializeAsString(), batch_request("a", 3).SerializeAsString()};
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    std::string bytes = seeds[round % 2];
    for (int i = 0; i < 2; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    const v1::ServerMessage answer = exchange(bytes);
    ASSERT_NE(answer.answer_case(), v1::ServerMessage::ANSWER_NOT_SET) << "round " << round;
    ASSERT_NE(answer.error().code(), v1::CODE_INTERNAL)
        << "round " << round << ": " << answer.error().message();
  }
}

TEST_P(BadInput, MillionsOfEmptyPointsAreRefusedUnparsed) {
  std::string points;
  while (points.size() < 15 * kMiB) points.append("\x42\x00", 2);
  v1::ClientMessage request;
  request.set_id(9);
  v1::PutRailRequest::GetReflection()
      ->MutableUnknownFields(request.mutable_put_rail())
      ->AddLengthDelimited(v1::PutRailRequest::kRailFieldNumber, points);
  const std::size_t before = daemon.process().peak_memory_bytes();
  const v1::ServerMessage answer = exchange(request);
  EXPECT_EQ(answer.id(), 9U);
  EXPECT_EQ(answer.error().field(), "points");
  // A sanitizer keeps freed memory.
  if (std::getenv("CAMRAIL_SANITIZED") != nullptr) return;
  EXPECT_LT(daemon.process().peak_memory_bytes() - before, 150 * kMiB);
}

TEST_P(BadInput, AnOversizedMessageIsRefusedByItsSize) {
  v1::Rail rail = line_rail("a", 1);
  rail.mutable_title()->resize(17 * kMiB, 'x');
  const v1::Error error = error_of([&] { Client(address()).put(rail); });
  EXPECT_EQ(error.code(), v1::CODE_RESOURCE_EXHAUSTED);
  EXPECT_THAT(error.message(), HasSubstr("16777216"));
}

TEST(TcpDoor, TellsAnHttpClientWhatTheDoorSpeaksAndCloses) {
  const Daemon daemon;
  RawConnection connection(daemon.port("tcp"));
  connection.send_bytes("GET / HTTP/1.1\r\n\r\n");
  EXPECT_THAT(connection.receive().value().error().message(), HasSubstr("4 bytes, big-endian"));
  EXPECT_FALSE(connection.receive());
}

TEST(TcpDoor, AnswersAClientThatSendsAByteAtATimeAndThenHalfCloses) {
  const Daemon daemon;
  RawConnection connection(daemon.port("tcp"));
  std::string bytes;
  append_framed(bytes, put_request(line_rail("a", 3)).SerializeAsString());
  append_framed(bytes, sample_request("a", at_fraction(1)).SerializeAsString());
  for (const char byte : bytes) connection.send_bytes({&byte, 1});
  connection.end_input();
  EXPECT_TRUE(connection.receive().value().has_put_rail());
  EXPECT_NEAR(connection.receive().value().sample().position().y(), 3, 1e-12);
  EXPECT_FALSE(connection.receive());
}

TEST(TcpDoor, StopsReadingFromAClientThatDoesNotReadAndLosesNothing) {
  Daemon daemon;
  Client bystander(daemon.address("tcp"));
  bystander.put(line_rail("a", 1));
  const std::size_t before = daemon.process().peak_memory_bytes();
  RawConnection deaf(daemon.port("tcp"));
  // All of these answers would take 4 GB.
  constexpr std::uint64_t kMost = 100'000;
  v1::ClientMessage request = batch_request("a", 250);
  while (request.id() <= kMost && deaf.send(request)) request.set_id(request.id() + 1);
  EXPECT_LT(request.id(), kMost);
  EXPECT_LT(daemon.process().peak_memory_bytes() - before, 50 * kMiB);
  EXPECT_EQ(bystander.list().size(), 1U);
  for (std::uint64_t id = 1; id < request.id(); ++id) ASSERT_EQ(deaf.receive().value().id(), id);
}

}  // namespace
}  // namespace camrail::test
