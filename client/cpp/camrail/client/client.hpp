#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/client/credentials.hpp"
#include "camrail/client/rail_reader.hpp"

namespace camrail {

class Transport;

/// Where `camrail serve` listens unless told otherwise.
inline constexpr std::string_view kDefaultAddress = "tcp://127.0.0.1:7450";

struct ClientOptions {
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(10);
  /// For one request to be sent, and again for its answer to come.
  std::chrono::milliseconds call_timeout = std::chrono::seconds(60);
  /// A stop, asked for from any thread, ends the connection and any wait on it.
  std::stop_token stop{};
  /// What states and the status call this connection, such as "director's tablet". Up to 128 bytes.
  std::string name{};
  Credentials credentials{};
};

/// One connection to a daemon, for one thread at a time. The calls that read rails are `RailReader`'s.
///
/// Failures are `ApiError`. A refusal leaves the connection open. Once the connection has ended, every
/// call throws the cause: the daemon's own, if it gave one.
class Client final : public RailReader {
 public:
  /// Connects to `tcp://HOST:PORT` or `grpc://HOST:PORT`, or with TLS to `tls://` or `grpcs://`, and says
  /// hello. An IPv6 host goes in brackets. Of several addresses, with commas between, it takes the first that
  /// answers; they share `connect_timeout`.
  explicit Client(std::string_view address = kDefaultAddress, ClientOptions options = {});
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client() override;

  v1::HelloResponse hello();

  /// Stores `rail` as a new revision, and returns once it is on disk. With `expected_revision`, fails
  /// with `reason::kRevisionConflict` unless that is the latest; 0 means that the rail must not exist.
  v1::RailInfo put(v1::Rail rail, std::optional<std::uint64_t> expected_revision = std::nullopt);

  /// Every stored rail, in the byte order of their names.
  std::vector<v1::RailInfo> list();

  void remove(const std::string& name, std::optional<std::uint64_t> expected_revision = std::nullopt);

  // Sequences, as for rails. `sample` and `sample_batch` take a sequence's name too.
  v1::SequenceInfo put_sequence(v1::Sequence sequence,
                                std::optional<std::uint64_t> expected_revision = std::nullopt);
  v1::GetSequenceResponse get_sequence(const std::string& name, std::uint64_t revision = 0);
  std::vector<v1::SequenceInfo> list_sequences();
  void remove_sequence(const std::string& name,
                       std::optional<std::uint64_t> expected_revision = std::nullopt);

  /// Stores several rails and sequences, all or none.
  v1::PutAllResponse put_all(v1::PutAllRequest request);

  /// Cleans or retimes a stored rail.
  v1::ProcessRailResponse process(v1::ProcessRailRequest request);

  /// Another playback of a rail or a sequence, beside the one that it has under its own name.
  v1::PlaybackState create_playback(const std::string& name, const std::string& source);
  v1::PlaybackState get_playback(const std::string& playback);
  /// Those that were created or have been used.
  std::vector<v1::PlaybackState> list_playbacks();
  void remove_playback(const std::string& playback);

  /// Runs `commands` in order and at one instant: after the playback's lead, or at the server time `at_ns`
  /// if that is later. commands.hpp builds them.
  v1::CommandResponse command(const std::string& playback, const std::vector<v1::Command>& commands,
                              std::optional<std::int64_t> at_ns = std::nullopt);
  /// The same on the edge of a house frame, such as "10:15:00:00".
  v1::CommandResponse command_at_timecode(const std::string& playback,
                                          const std::vector<v1::Command>& commands,
                                          const std::string& timecode);
  /// Drops the queued command `id`, or all of them for 0.
  v1::PlaybackState cancel(const std::string& playback, std::uint64_t id);

  /// Says that the playhead was at `playhead` at the server time `at_ns`, moving at `rate`. This waits for
  /// the answer; a driver that must not wait uses `send`.
  void drive(const std::string& playback, const v1::Playhead& playhead,
             std::optional<double> rate = std::nullopt, std::optional<std::int64_t> at_ns = std::nullopt);

  /// Lays an operator's hand over the move. Returns when that takes effect.
  std::int64_t nudge(v1::NudgeRequest request);

  v1::HouseTime house_time();
  v1::HouseTime report_timecode(v1::ReportTimecodeRequest frame);

  /// The rolls that a playback made while it had a slate.
  std::vector<v1::Take> list_takes(const std::string& playback);
  v1::Take circle_take(const std::string& playback, std::uint64_t number, bool circled = true);
  void remove_take(const std::string& playback, std::uint64_t number);

  /// From now on others fail with `reason::kControlHeld`, until release, disconnection or a takeover.
  v1::PlaybackState take_control(const std::string& playback, bool takeover = false);
  v1::PlaybackState release_control(const std::string& playback);

  // These two return the subscription's number. `receive` gives what it sends: a `state` or a `frame` at a
  // time, and `ended` if the daemon ends it.
  std::uint64_t watch_playback(const std::string& playback);
  std::uint64_t watch_frames(v1::WatchFramesRequest request);
  /// Opens a subscription's window again: every frame up to `tick` has been dealt with. It does not wait.
  void acknowledge(std::uint64_t subscription, std::int64_t tick);
  /// What the subscription has already sent is still kept for `receive`.
  void unsubscribe(std::uint64_t subscription);

  /// Starts sending a playback as FreeD or OpenTrackIO. The answer has the name, and any warnings.
  v1::OutputStatus add_output(v1::Output output);
  /// Changes those `fields` of the output that `output` names, with no gap.
  v1::OutputStatus set_output(v1::Output output, const std::vector<std::string>& fields = {});
  std::vector<v1::OutputStatus> list_outputs();
  void remove_output(const std::string& name);

  /// Who is connected, and who was dropped.
  v1::GetStatusResponse status();
  /// The server's time when it answered, so half a round trip ago.
  std::int64_t server_time_ns();

  /// Sends `request` under a new id, which it returns, without waiting for the answer. Messages that
  /// arrive meanwhile are kept for `receive`, so any number of sends in a row cannot deadlock.
  std::uint64_t send(v1::ClientMessage request);

  /// The next answer or push (id 0), errors included, or nothing if none comes within `timeout`.
  /// A timeout of 0 takes only what has arrived.
  std::optional<v1::ServerMessage> receive(std::chrono::nanoseconds timeout);

  /// Sends `request` and waits for its answer; other messages are kept for `receive`. Throws an answer
  /// that is an error, and an error of id 0 that comes first. After `reason::kTimedOut` the request may
  /// still take effect.
  v1::ServerMessage call(v1::ClientMessage request) override;

 private:
  std::size_t playheads_per_request() override;
  bool advance(std::chrono::steady_clock::time_point deadline);
  void end(const v1::Error& cause);

  std::string address_;
  ClientOptions options_;
  /// Null once the connection has ended, for the reason in `cause_`.
  std::unique_ptr<Transport> transport_;
  /// While connected: the error of id 0 that came last, if nothing has followed it.
  std::optional<v1::Error> cause_;
  /// Behind a pointer, as moving a deque may throw.
  std::unique_ptr<std::deque<v1::ServerMessage>> inbox_;
  std::uint64_t last_id_ = 0;
  std::size_t playheads_per_request_ = 0;
};

}  // namespace camrail
