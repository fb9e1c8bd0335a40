#include "server/doors/osc/requests.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <random>
#include <string>
#include <vector>

#include "server/doors/osc/packet.hpp"

namespace camrail::osc {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string padded(const std::string& text) { return text + std::string(4 - text.size() % 4, '\0'); }

std::string raw(const std::string& path, const std::string& types, const std::string& data = "") {
  return padded("/camrail/a/" + path) + padded("," + types) + data;
}

std::string with(const std::string& path, const Value& value) {
  return encode("/camrail/a/" + path, {value});
}

std::string bundle(const std::vector<std::string>& elements) {
  std::string bytes = "#bundle\0\0\0\0\0\0\0\0\1"s;
  for (const std::string& element : elements) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(element.size() >> shift);
    bytes += element;
  }
  return bytes;
}

/// Each reading as text: a command, some other request, or a refusal.
std::string read(const std::string& datagram) {
  std::string text;
  for (const Reading& reading : read_datagram(datagram)) {
    if (!text.empty()) text += "; ";
    if (const auto* refusal = std::get_if<Refusal>(&reading)) {
      text += refusal->error.reason() + ": " + refusal->error.message();
    } else {
      const v1::ClientMessage& message = std::get<Request>(reading).message;
      text += message.has_command() ? message.command().commands(0).ShortDebugString()
                                    : message.ShortDebugString();
    }
  }
  return text;
}

TEST(OscPacket, MatchesTheSpecificationsLayoutByteForByte) {
  const std::string go = "/go\0,\0\0\0"s;
  const std::string seek = "/seek\0\0\0,f\0\0\x3f\0\0\0"s;
  EXPECT_EQ(encode("/go", {}), go);
  EXPECT_EQ(encode("/seek", {0.5F}), seek);
  EXPECT_EQ(address_of(go), "/go");
  EXPECT_EQ(arguments_of(go), std::vector{Argument()});
  EXPECT_EQ(arguments_of(seek), std::vector{Argument(0.5)});
}

TEST(OscRequests, ANumberMayHaveAnyType) {
  EXPECT_EQ(read(raw("seek/time", "i", "\0\0\0\2"s)), "seek { time_s: 2 }");
  EXPECT_EQ(read(raw("seek/time", "h", "\0\0\0\0\0\0\0\2"s)), "seek { time_s: 2 }");
  EXPECT_EQ(read(raw("seek/time", "f", "\x40\0\0\0"s)), "seek { time_s: 2 }");
  EXPECT_EQ(read(raw("seek/time", "d", "\x40\0\0\0\0\0\0\0"s)), "seek { time_s: 2 }");
  EXPECT_EQ(read(with("rate", 1.001F)), "configure { set { rate: 1.001 } }");
  EXPECT_EQ(read(raw("loop", "T")), "configure { set { loop: LOOP_LOOP } }");
  EXPECT_EQ(read(raw("loop", "F")), "configure { set { loop: LOOP_ONCE } }");
}

TEST(OscRequests, AButtonFiresOnlyWhenPressed) {
  for (const std::string& press :
       {raw("play", ""), raw("play", "T"), raw("play", "I"), with("play", 1.0F), with("play", 1)})
    EXPECT_EQ(read(press), "play { }");
  for (const std::string& release :
       {raw("stop", "F"), with("stop", 0.0F), with("stop", 0), with("stop", 0.6F),
        with("seek/marker/b", 0.0F), with("step", 0.0F), with("control/release", 0)})
    EXPECT_EQ(read(release), "");
  EXPECT_THAT(read(with("play", 127)), HasSubstr("1 to press"));
}

TEST(OscRequests, ATimeSliceGivesItsLastSampleAndItsRateIsIgnored) {
  EXPECT_EQ(read(bundle({encode("/_samplerate", {60.0F}), encode("/camrail/a/seek/time", {0.5F, 0.51F})})),
            "seek { time_s: 0.51 }");
  EXPECT_EQ(read(encode("/camrail/a/play", {0.0F, 0.0F, 1.0F})), "play { }");
  EXPECT_EQ(read(encode("/camrail/a/play", {1, 0})), "");
}

TEST(OscRequests, AButtonNeedsNoTypeTags) {
  for (const std::string& press : {""s, "\0\0\0\1"s, "\x3f\x80\0\0"s})
    EXPECT_EQ(read(padded("/camrail/a/play") + press), "play { }");
  EXPECT_EQ(read(padded("/camrail/a/play") + "\0\0\0\0"s), "");
  EXPECT_EQ(read(bundle({padded("/camrail/a/seek/marker/b")})), R"(seek { marker: "b" })");
}

TEST(OscRequests, AWordMayEndTheAddress) {
  EXPECT_EQ(read(with("seek/marker/act 1/b", 1.0F)), R"(seek { marker: "act 1/b" })");
  EXPECT_EQ(read(raw("seek/timecode/01:00:00:05", "")), R"(seek { timecode: "01:00:00:05" })");
  EXPECT_EQ(read(raw("loop/ping_pong", "")), read(with("loop", 2)));
  EXPECT_THAT(read(raw("play/now", "")), HasSubstr("UNKNOWN_REQUEST"));
  EXPECT_THAT(read(raw("loops", "")), HasSubstr("UNKNOWN_REQUEST"));
}

TEST(OscRequests, ARefusalNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not OSC"},
      {"/camrail/a/play", "plain text"},
      {padded("/camrail/a/rate") + "\x40\0\0\0"s, "no type tags"},
      {padded("/camrail/a/rate"), "must be a number"},
      {"/camrail/a/pause\0"s, "cut short"},
      {raw("rate", "f"), "does not fit its type tags"},
      {raw("rate", "b"), "neither a number nor a string"},
      {encode("/camrail/a/rate", {"fast", 2}), "2 arguments"},
      {raw("rate", "ff", "\x40\0\0\0"s), "does not fit its type tags"},
      {raw("rate", ""), "must be a number"},
      {with("rate", std::numeric_limits<float>::quiet_NaN()), "not finite"},
      {with("seek/frame", 1.5F), "whole number"},
      {with("step", 1e30F), "whole number"},
      {with("nudge/offset", 1), "three numbers"},
      {with("nudge/glide", 61), "from 0 to 60"},
      {with("run_up", -1), "from 0 to 60"},
      {with("chase", 2), "on (1) or off (0)"},
      {with("play/at", ""), "must be a timecode"},
      {with("fader", 127), "from 0 to 1"},
      {with("loop", "twice"), "ping_pong (2)"},
      {with("seek/marker", 3), "must be a string"},
      {with("seek/marker", "caf\xe9"), "argument is not UTF-8"},
      {with("seek/marker", std::string(1024, 'x')), "MESSAGE_TOO_LARGE"},
      {encode("/camrail/caf\xe9/play", {}), "address is not UTF-8"},
      {encode("/camrail/*/play", {}), "no signs"},
      {encode("/go", {}), "/camrail/NAME/"},
  };
  for (const auto& [datagram, cause] : cases) EXPECT_THAT(read(datagram), HasSubstr(cause));
}

TEST(OscRequests, EchoedFeedbackIsIgnored) {
  EXPECT_EQ(read(bundle({with("state/fader", 0.5F), with("event/marker", "b"),
                         encode("/camrail/heartbeat", {3}), encode("/camrail/error", {"a", "b"})})),
            "");
  for (const char* key : {"timecode", "source", "lock", "freewheel"})
    EXPECT_EQ(read(encode("/camrail/house/"s + key, {"a"})), "");
  EXPECT_EQ(read(encode("/camrail/house/play", {})), "play { }");
  EXPECT_EQ(read(encode("/camrail/error/play", {})), "play { }");
}

TEST(OscBundles, KeepTheirOrderAndOutliveABadMessage) {
  EXPECT_EQ(read(bundle({raw("stop", ""), bundle({raw("rate", ""), bundle({})}), raw("play", "")})),
            "stop { }; INVALID_FIELD: the argument must be a number; play { }");
}

TEST(OscBundles, PastALimitOrCutShortNothingRuns) {
  std::string nested = raw("play", "");
  for (int depth = 0; depth < 8; ++depth) nested = bundle({nested});
  EXPECT_EQ(read(nested), "play { }");
  EXPECT_EQ(read(bundle({nested})), "LIMIT_EXCEEDED: bundles may nest 8 deep");

  EXPECT_EQ(read_datagram(bundle(std::vector(256, raw("play", "")))).size(), 256);
  EXPECT_EQ(read(bundle(std::vector(257, raw("play", "")))),
            "LIMIT_EXCEEDED: a datagram may hold 256 messages");

  const std::string two = bundle({raw("stop", ""), raw("play", "")});
  for (std::size_t size = bundle({raw("stop", "")}).size() + 1; size < two.size(); ++size)
    EXPECT_EQ(read(two.substr(0, size)), "MALFORMED_MESSAGE: a bundle is cut short");
}

TEST(OscRequests, DamagedBytesGiveOnlyValidMessages) {
  const std::string whole =
      bundle({with("seek/marker", "bridge"), bundle({with("fader", 0.5F), with("step", 2)}),
              with("loop/loop", 1), raw("rate", "d", "\x40\0\0\0\0\0\0\0"s)});
  std::mt19937 random(6);
  for (int round = 0; round < 20'000; ++round) {
    std::string bytes = whole;
    for (int i = 0; i <= round % 4; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    for (const Reading& reading : read_datagram(bytes)) {
      // Protobuf refuses to parse text that is not UTF-8.
      if (const auto* request = std::get_if<Request>(&reading)) {
        ASSERT_TRUE(v1::ClientMessage().ParseFromString(request->message.SerializeAsString())) << round;
        const double fader = request->fader.value_or(0);
        ASSERT_TRUE(fader >= 0 && fader <= 1) << round;
      } else {
        const v1::Error& error = std::get<Refusal>(reading).error;
        ASSERT_TRUE(v1::Error().ParseFromString(error.SerializeAsString())) << round;
        ASSERT_NE(error.code(), v1::CODE_INTERNAL) << round << ": " << error.message();
      }
    }
  }
}

}  // namespace
}  // namespace camrail::osc
