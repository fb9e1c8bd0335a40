#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/api/backups.hpp"
#include "server/api/calls.hpp"
#include "server/api/cluster_node.hpp"
#include "server/sequencer/sequencer.hpp"
#include "server/sessions/executor.hpp"
#include "server/sessions/session.hpp"
#include "server/sessions/work.hpp"

namespace camrail {

struct ServiceOptions {
  Limits limits{};
  Retention retention{};
  Tokens tokens{};
  /// Playbacks go on as if the daemon had never stopped.
  bool resume = false;
  /// How many event loops have subscribers.
  std::size_t loops = 1;
  /// The labels of house time, if it is to run from the time of day.
  std::optional<Timecode> house{};
  /// It starts as a standby, and a node sees to house time.
  bool in_cluster = false;
};

/// Where the service's work runs. They must be stopped before it is.
struct Executors {
  /// Each of these two runs one job at a time, in order.
  Executor& transport;
  Executor& sequencer;
  /// As for `ThreadKind`.
  Executor& readers;
  Executor& editors;
  Executor& long_work;
};

/// The API, for every door. It sends each request to its place. Any thread may call it.
class Service final : Dispatcher {
 public:
  /// Restores what `store` holds, and is its only user from here on.
  Service(Store& store, const HostClock& host, const Executors& executors, OpenOutput open_output,
          const ServiceOptions& options = {});

  // Only before `start`.
  /// Stores rails and sequences on the caller's thread, all or none, but for those that are stored just so,
  /// or with `keep_stored` at all. A refusal names an entry as that of a `PutAllRequest` does.
  void preload(std::vector<BakedRail> rails, const std::vector<v1::Sequence>& sequences = {},
               bool keep_stored = false);
  /// Sets a playback looping, as if a client had, unless it was resumed. Throws if there is none.
  void play_on_loop(const std::string& name);

  /// `alarm` must have `attend` called at that server time.
  void start(Playbacks::Alarm alarm);
  /// Has the playbacks announce and save what is due. It does not block.
  void attend();
  /// Ends all work at its next checkpoint.
  void halt() noexcept { rules_.halted = true; }
  /// Saves the playbacks as they are now.
  void stop();

  /// Throws `ApiError` past the limit on connections.
  std::shared_ptr<Session> open_session(Arrival arrival);

  /// Ends the connections of any token that is not among these.
  void replace_tokens(const Tokens& tokens);

  /// For the status, in place of those before.
  void set_refused_files(std::vector<v1::RefusedFile> files);
  std::vector<v1::RefusedFile> refused_files() const;

  /// Before it has any client. The node must outlive its threads.
  void set_node(ClusterNode* node) noexcept { node_ = node; }
  /// Null for a lone daemon.
  ClusterNode* node() const noexcept { return node_; }
  /// Empty for a lone daemon.
  v1::Cluster cluster_status() const { return node_ != nullptr ? node_->status() : v1::Cluster(); }
  /// For the node. `job` must not throw.
  void post_to_sequencer(std::function<void()> job) { executors_.sequencer.post({std::move(job)}); }
  /// The same, but it waits, and throws what `job` does.
  void on_sequencer(const std::function<void()>& job);

  /// For Prometheus.
  std::string metrics_text();

  const Access& access() const noexcept { return access_; }
  const Limits& limits() const noexcept { return show_.limits; }
  Connections& connections() noexcept { return show_.connections; }
  Show& show() noexcept { return show_; }

  // For the handlers.

  /// Serves the request again from its start, in that place.
  void send_to(ThreadKind place, Exchange& exchange);

  /// Has the sequencer run `mutation`; `describe` then makes the answer of its outcome.
  using Describe = std::function<void(Outcome&, v1::ServerMessage&)>;
  /// What becomes of a put that expects a revision which is no longer the latest.
  enum class IfOvertaken { kRefuse, kServeAgain };
  void submit(Exchange& exchange, Mutation mutation, Describe describe,
              IfOvertaken overtaken = IfOvertaken::kRefuse);

  /// Sends the answer, a command's or a cancel's, once its playback's save has been tried. The connection's
  /// later requests do not wait for that.
  void answer_once_saved(Exchange& exchange);

  Sequencer& sequencer() noexcept { return sequencer_; }
  Backups& backups() noexcept { return backups_; }

 private:
  void dispatch(Exchange& exchange) override;
  void dispatch_large(const Reply& reply, Decode decode) override;
  bool goes_ahead(const v1::ClientMessage& request) const override;
  void offload(const PeerPtr& peer, std::function<void()> job) override;
  std::string_view answer_playhead(std::string_view envelope) override;
  void disconnect(const PeerPtr& peer, std::vector<std::pair<Reply, Decode>> left) override;

  void send_to(ThreadKind place, const Reply& reply, const std::shared_ptr<v1::ClientMessage>& request);
  bool leaves_to_cluster(Exchange& exchange);
  ThreadKind place_of(const Call& call, const Exchange& exchange) const;
  Executor& executor_of(ThreadKind place) const;
  bool reclaim(bool for_viewer);
  void send_once_saved(const Reply& reply, v1::ServerMessage answer, std::uint64_t term);

  Executors executors_;
  Access access_;
  Show show_;
  Sequencer sequencer_;
  Backups backups_;
  ClusterNode* node_ = nullptr;
  SessionHost host_{show_.limits, access_, show_.metrics, show_.account, show_.connections, *this};
  WorkRules rules_{show_.limits, show_.clock, show_.account,
                   [this](bool for_viewer) { return reclaim(for_viewer); }};
  mutable std::mutex files_mutex_;
  std::vector<v1::RefusedFile> refused_files_;
  /// Set while a save that the playbacks asked for waits its turn, so that a slow disk gathers no more.
  std::atomic<bool> save_waits_ = false;
};

}  // namespace camrail
