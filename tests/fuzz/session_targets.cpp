// The bytes of a TCP connection, through the framing, a session and a service with a real database.

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <sstream>
#include <utility>

#include "camrail/document/framing.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/json.hpp"
#include "server/api/service.hpp"
#include "server/outputs/encoder.hpp"
#include "server/sessions/session.hpp"
#include "server/store/sqlite_store.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/by_hand.hpp"
#include "tests/support/temp_folder.hpp"

namespace camrail::fuzz {
namespace {

constexpr const char* kViewToken = "view-token";
constexpr const char* kControlToken = "control-token";

/// Encodes each frame as a real output does. It has no socket, and looks up no host.
class SilentSender final : public OutputSender {
 public:
  explicit SilentSender(v1::Output& output) {
    if (!output.has_camera_id()) output.set_camera_id(1);
    const Placer placer{RailSpec{}};
    encoder_ = output.destination().starts_with("freed") ? freed_encoder(output, placer)
                                                         : opentrack_encoder(output, placer);
  }

  void send(const v1::Frame& frame, const Labelling& labelling, std::size_t /*missed*/) override {
    encoder_->next(frame, labelling);
  }

  void report(const SourcePtr& source, v1::OutputStatus& status) override {
    for (std::string& warning : encoder_->beyond_reach(*source)) status.add_warnings(std::move(warning));
  }

 private:
  std::unique_ptr<PacketEncoder> encoder_;
};

template <typename Message>
Message from_json(std::string_view text) {
  Message message;
  read_json(text, message);
  return message;
}

/// What a door does for a session, with every message to the client checked.
class Connection {
 public:
  explicit Connection(Service& service) : session_(service.open_session({"fuzz", envelope_codec(), [] {}})) {}
  ~Connection() {
    session_->close();
    test::jobs().settle();
  }

  Session& session() { return *session_; }

  /// All that the client is sent until every request has its answer.
  std::vector<v1::ServerMessage> settle() {
    std::vector<v1::ServerMessage> messages;
    while (!session_->outbox().woken()) {
      session_->resume();
      test::jobs().settle();
      const bool settled = session_->settled();
      const std::size_t before = messages.size();
      while (const auto next = session_->outbox().take()) {
        v1::ServerMessage& message = messages.emplace_back();
        require(message.ParseFromString(next->bytes), "an answer does not parse");
        if (message.has_error()) check_refusal(message.error());
        check_message(message);
      }
      if (settled) break;
      require(messages.size() > before || session_->can_resume(), "a request is never answered");
    }
    return messages;
  }

  /// A playhead that the door's short cut answers must get the same answer the long way.
  void receive(std::string_view request) {
    const std::string expected(session_->answer_at_once(request));
    session_->receive(request);
    if (expected.empty()) return;
    const auto same = [&](const v1::ServerMessage& answer) { return answer.SerializeAsString() == expected; };
    require(std::ranges::any_of(settle(), same), "the short cut gave another answer");
  }

  std::vector<v1::ServerMessage> call(std::string_view json) {
    session_->receive(from_json<v1::ClientMessage>(json).SerializeAsString());
    return settle();
  }

 private:
  std::shared_ptr<Session> session_;
};

void preload(Service& service) {
  static const BakedRail open = bake(from_json<v1::Rail>(
      R"({"name": "a", "points": [[0, 0, 0], {"position": [2, 1, 0], "marker": "mid"}, [4, 0, 1]]})"));
  static const BakedRail closed = bake(
      from_json<v1::Rail>(R"({"name": "b", "closed": true, "points": [[0, 0, 0], [2, 0, 0], [1, 2, 0]]})"));
  service.preload({open, closed},
                  {from_json<v1::Sequence>(R"({"name": "cut", "shots": [{"rail": "a"}, {"rail": "b"}]})")});
}

/// What only a client with control may change. The clock must stand still between two calls.
std::string visible_state(Connection& observer) {
  std::string state;
  for (const char* request :
       {R"({"list_rails": {}})", R"({"list_sequences": {}})", R"({"list_outputs": {}})",
        R"({"list_playbacks": {}})", R"({"list_revisions": {"name": "a"}})", R"({"get_set": {}})"}) {
    for (const v1::ServerMessage& answer : observer.call(request)) state += answer.SerializeAsString();
  }
  return state;
}

/// Feeds `stream` to `client` as the TCP door does, and calls `after_read` between reads. Returns whether
/// nothing was refused.
bool feed(std::string_view stream, Connection& client, const Limits& limits,
          const std::function<void()>& after_read) {
  // Some streams come whole, so that requests queue; the rest in pieces that cut through messages.
  const std::size_t piece_bytes = stream.size() % 4 == 0 ? stream.size() : 23;
  Session& session = client.session();
  FrameReader reader(session.admitted() ? limits.message_bytes : limits.unauthenticated_bytes);
  bool accepted = true;
  const auto settle = [&] {
    for (const v1::ServerMessage& message : client.settle()) {
      require(session.admitted(), "a client with no token got an answer");
      accepted = accepted && !message.has_error();
    }
  };
  while (!stream.empty()) {
    const std::span<char> room = reader.room();
    const std::size_t count = stream.copy(room.data(), std::min(room.size(), piece_bytes));
    stream.remove_prefix(count);
    reader.filled(count);
    bool any = false;
    try {
      while (const auto message = reader.next()) {
        any = true;
        client.receive(*message);
        if (!session.wants_input() || !session.admitted()) settle();
        if (!session.admitted() || session.outbox().evicted()) return false;
        reader.set_limit(limits.message_bytes);
      }
    } catch (const Refusal& refusal) {
      require(refusal.fault().reason == reason::kMessageTooLarge.word, refusal.what());
      return false;
    }
    if (!any) continue;
    settle();
    after_read();
  }
  return accepted && !reader.mid_message();
}

/// One that does not parse comes back empty.
std::vector<v1::ClientMessage> unframe(std::string_view stream) {
  std::vector<v1::ClientMessage> messages;
  while (stream.size() >= 4) {
    std::size_t length = 0;
    for (const char byte : stream.substr(0, 4)) length = length << 8U | static_cast<unsigned char>(byte);
    const std::string_view body = stream.substr(4, length);
    if (!messages.emplace_back().ParseFromArray(body.data(), static_cast<int>(body.size())))
      messages.back().Clear();
    stream.remove_prefix(4 + body.size());
  }
  return messages;
}

std::string framed(const std::vector<v1::ClientMessage>& messages) {
  std::string stream;
  for (const v1::ClientMessage& message : messages) append_framed(stream, message.SerializeAsString());
  return stream;
}

/// Time passes as the client talks, and a second client watches a playback.
bool run_with_control(std::string_view stream, Service& service, test::FakeClock& clock,
                      Connection& observer) {
  observer.call(R"({"watch_playback": {"playback": "a"}})");
  observer.call(R"({"watch_frames": {"playback": "a"}})");
  const auto pass = [&](std::int64_t milliseconds) {
    clock.set(clock.now_ns() + milliseconds * 1'000'000);
    for (Ticker& ticker : service.show().tickers) ticker.run();
    service.attend();
    observer.settle();
  };
  Connection client(service);
  const bool accepted = feed(stream, client, service.limits(), [&] { pass(40); });
  for (const std::int64_t milliseconds : {40, 3000, 3'600'000}) {
    pass(milliseconds);
    client.settle();
  }
  return accepted;
}

bool run_without_control(std::string_view stream, Service& service, Connection& observer) {
  const std::string before = visible_state(observer);
  Connection client(service);
  const bool accepted = feed(stream, client, service.limits(), [] {});
  client.settle();
  require(visible_state(observer) == before, "a client without control changed something");
  return accepted;
}

bool run(std::string_view stream, const Tokens& tokens) {
  const OpenOutput open = [](v1::Output& output) { return std::make_shared<SilentSender>(output); };
  const test::TempFolder folder;
  SqliteStore store(folder.path());
  test::FakeClock clock;
  const ServiceOptions options{.tokens = tokens, .resume = true};
  bool accepted = false;
  {
    Service service(store, clock, test::jobs().executors(), open, options);
    preload(service);
    test::jobs().tick_for(service);
    service.start([](std::int64_t) {});
    Connection observer(service);
    observer.call(fmt::format(R"({{"hello": {{"token": "{}"}}}})", kControlToken));
    if (service.access().needs_token() && stream.find(kControlToken) == std::string_view::npos)
      return run_without_control(stream, service, observer);
    accepted = run_with_control(stream, service, clock, observer);
  }
  v1::GetStatusResponse status;
  Service(store, clock, test::jobs().executors(), open, options).sequencer().report(status);
  require(status.set_aside().empty(), "what was stored does not load again");
  return accepted;
}

/// conversations.txt has a request on each line, and an empty line between conversations.
std::vector<std::vector<v1::ClientMessage>> conversations() {
  std::vector<std::vector<v1::ClientMessage>> all(1);
  std::istringstream lines(test::read_file(CAMRAIL_SOURCE_DIR "/tests/fuzz/conversations.txt"));
  for (std::string line; std::getline(lines, line);) {
    if (line.empty()) {
      all.emplace_back();
    } else {
      all.back().push_back(from_json<v1::ClientMessage>(line));
    }
  }
  return all;
}

std::vector<std::string> open_seeds() {
  std::vector<std::string> seeds;
  for (const auto& messages : conversations()) seeds.push_back(framed(messages));
  return seeds;
}

/// The first two conversations only read, so a viewer has them. Mutation gives it the rest.
std::vector<std::string> token_seeds() {
  std::vector<std::string> seeds = open_seeds();
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    v1::ClientMessage hello;
    hello.mutable_hello()->set_token(i < 2 ? kViewToken : kControlToken);
    seeds[i].insert(0, framed({hello}));
  }
  return seeds;
}

/// Changes a request, or puts in one from any conversation.
void mutate(std::string& stream, Random& random) {
  static const auto known = conversations();
  std::vector<v1::ClientMessage> messages = unframe(stream);
  if (messages.empty() || random() % 5 == 0) {
    const auto& source = known[random() % known.size()];
    const auto place = static_cast<std::ptrdiff_t>(random() % (messages.size() + 1));
    messages.insert(messages.begin() + place, source[random() % source.size()]);
  } else {
    mutate_message(messages[random() % messages.size()], random);
  }
  stream = framed(messages);
}

}  // namespace

std::vector<Target> session_targets() {
  const Tokens tokens{{kViewToken}, {kControlToken}};
  return {{"session", [](std::string_view stream) { return run(stream, {}); }, open_seeds, mutate},
          {"session_tokens", [tokens](std::string_view stream) { return run(stream, tokens); }, token_seeds,
           mutate}};
}

}  // namespace camrail::fuzz
