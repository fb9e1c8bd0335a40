#include "server/api/service.hpp"

#include <fmt/core.h>

#include <future>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/frame_bytes.hpp"

namespace camrail {
namespace {

/// The request's row. Throws `ApiError` unless there is one, and the client may make it.
const Call& allowed_call(const Exchange& exchange) {
  const Call* call = find_call(exchange.request);
  if (call == nullptr) {
    throw ApiError(reason::kUnknownRequest,
                   "the message holds no request that camrail " CAMRAIL_VERSION " knows");
  }
  if (includes(exchange.peer()->role(), call->role)) return *call;
  throw ApiError(reason::kViewOnly,
                 fmt::format("{} needs a {} token; this client's may only view{}",
                             v1::ClientMessage::descriptor()->FindFieldByNumber(call->request)->name(),
                             call->role == v1::ROLE_REVIEW ? "review or a control" : "control",
                             exchange.peer()->role() == v1::ROLE_REVIEW ? " and add notes" : ""));
}

Sequencer::Start start_of(const ServiceOptions& options) {
  if (options.in_cluster) return Sequencer::Start::kStandby;
  return options.resume ? Sequencer::Start::kResumed : Sequencer::Start::kPaused;
}

Limits from_flags(Limits limits) {
  limits.from_flags = true;
  return limits;
}

/// Memory that passes from one job to the next, and is charged while it waits.
std::shared_ptr<Charge> charge_in_passing(MemoryAccount& account, Use use, std::size_t bytes) {
  auto charge = std::make_shared<Charge>(account, use);
  charge->force(bytes);
  return charge;
}

/// Of a mutation's, apart from any bake.
std::size_t bytes_of(const Mutation& mutation) {
  if (const auto* set = std::get_if<PutSet>(&mutation)) return set->glb.size();
  std::size_t bytes = 0;
  if (const auto* put = std::get_if<Put>(&mutation)) {
    for (const PutRail& one : put->rails) bytes += one.body.size();
    for (const PutSequence& one : put->sequences) bytes += one.sequence.SpaceUsedLong();
  }
  return bytes;
}

}  // namespace

Service::Service(Store& store, const HostClock& host, const Executors& executors, OpenOutput open_output,
                 const ServiceOptions& options)
    : executors_(executors),
      access_(options.tokens),
      show_(store, host, from_flags(options.limits), options.retention, options.loops,
            std::move(open_output)),
      sequencer_(store, show_, start_of(options)),
      backups_(store) {
  if (!options.in_cluster) show_.house.start(options.house);
  show_.connections.note_start();
}

void Service::on_sequencer(const std::function<void()>& job) {
  const auto task = std::make_shared<std::packaged_task<void()>>(job);
  std::future<void> done = task->get_future();
  post_to_sequencer([task] { (*task)(); });
  done.get();
}

/// Returns whether the request has been taken away: to the leader, or until etcd confirms that this node is
/// that.
bool Service::leaves_to_cluster(Exchange& exchange) {
  v1::ClientMessage& asked = exchange.request;
  if (asked.has_on_behalf() && (node_ == nullptr || exchange.peer()->is_viewer())) asked.clear_on_behalf();
  if (node_ == nullptr) return false;
  const bool subscribes = asked.has_watch_playback() || asked.has_watch_frames() || asked.has_watch_rails();
  if (subscribes && node_->is_cut_off()) throw cut_off_error();
  if (!changes_show(asked)) return false;
  const bool here = node_->takes(asked);
  if (!here && asked.has_on_behalf()) throw not_leader();
  // A command is in force before it is committed, so with etcd gone it must not be begun.
  if (here && !asked.has_command() && !asked.has_cancel()) return false;
  const ThreadKind place = place_of(*find_call(asked), exchange);
  const Reply reply = exchange.defer();
  const auto request = std::make_shared<v1::ClientMessage>(std::move(asked));
  if (here) {
    node_->confirm(
        [=, this](bool leads) { leads ? send_to(place, reply, request) : reply.fail(no_leader()); });
  } else {
    *request->mutable_on_behalf() = reply.peer()->id();
    node_->pass_on(reply, request);
  }
  return true;
}

void Service::preload(std::vector<BakedRail> rails, const std::vector<v1::Sequence>& sequences,
                      bool keep_stored) {
  const auto skipped = [&](const auto& source) {
    return keep_stored ? show_.catalog.find(source.name()) || show_.playbacks.contains(source.name())
                       : show_.catalog.holds(source);
  };
  Put put;
  for (std::size_t i = 0; i < rails.size(); ++i) {
    const v1::Rail source = rails[i].source();
    if (skipped(source)) continue;
    put.rails.push_back({keep(std::move(rails[i]), show_.account),
                         source.SerializeAsString(),
                         {},
                         fmt::format("rails[{}]", i),
                         {ids_after_put(show_.catalog.find(source.name()), source.points())}});
  }
  for (std::size_t i = 0; i < sequences.size(); ++i) {
    if (skipped(sequences[i])) continue;
    put.sequences.push_back({sequences[i],
                             {},
                             fmt::format("sequences[{}]", i),
                             {ids_after_put(show_.catalog.find(sequences[i].name()), sequences[i].shots())}});
  }
  sequencer_.run(std::move(put));
}

void Service::set_refused_files(std::vector<v1::RefusedFile> files) {
  const std::lock_guard lock(files_mutex_);
  refused_files_ = std::move(files);
}

std::vector<v1::RefusedFile> Service::refused_files() const {
  const std::lock_guard lock(files_mutex_);
  return refused_files_;
}

void Service::play_on_loop(const std::string& name) {
  if (sequencer_.resumed(name)) return;
  v1::ClientId daemon;
  daemon.set_address("camrail serve");
  show_.playbacks.command({daemon, name, {Configure{.loop = Loop::kLoop}, Play{}}});
}

void Service::start(Playbacks::Alarm alarm) {
  if (node_ == nullptr) sequencer_.save(/*mark_time=*/true);
  show_.playbacks.start(std::move(alarm), [this] {
    if (save_waits_.exchange(true)) return;
    executors_.sequencer.post({[this] {
      save_waits_ = false;
      sequencer_.save(/*mark_time=*/true);
    }});
  });
}

void Service::attend() {
  executors_.transport.post({[this] { show_.playbacks.tick(); }});
}

void Service::stop() {
  show_.playbacks.stop();
  if (node_ == nullptr) sequencer_.save(/*mark_time=*/true);
}

std::shared_ptr<Session> Service::open_session(Arrival arrival) {
  return std::make_shared<Session>(host_, std::move(arrival));
}

void Service::replace_tokens(const Tokens& tokens) {
  access_.replace(tokens);
  show_.connections.check_tokens();
}

std::string Service::metrics_text() {
  const MemoryAccount& account = show_.account;
  Metrics& metrics = show_.metrics;
  metrics.set_rails(show_.catalog.count(DocumentKind::kRail), account.bytes(Use::kRails));
  metrics.set_memory("rails", account.bytes(Use::kRails));
  metrics.set_memory("show", account.bytes(Use::kShow));
  metrics.set_memory("messages", account.bytes(Use::kMessages) + account.bytes(Use::kViewersMessages));
  metrics.set_memory("work", account.bytes(Use::kWork) + account.bytes(Use::kViewersWork));
  metrics.set_memory_limit(account.most_bytes());
  metrics.set_subscribed_frames(show_.connections.distinct_frames().taken(),
                                show_.connections.sent_frames().taken());
  metrics.set_house_time(show_.house.now());
  if (node_ != nullptr) metrics.set_cluster(node_->status());
  return metrics.text();
}

bool Service::reclaim(bool for_viewer) {
  const bool collected = show_.account.collect();
  const bool dropped = show_.revisions.drop_recent();
  return (!for_viewer && show_.playbacks.cut_histories_short()) || dropped || collected;
}

ThreadKind Service::place_of(const Call& call, const Exchange& exchange) const {
  return call.costlier != nullptr ? call.costlier(show_, exchange).value_or(call.place) : call.place;
}

Executor& Service::executor_of(ThreadKind place) const {
  switch (place) {
    case ThreadKind::kTransport:
      return executors_.transport;
    case ThreadKind::kEditor:
      return executors_.editors;
    case ThreadKind::kLong:
      return executors_.long_work;
    default:
      return executors_.readers;
  }
}

void Service::dispatch(Exchange& exchange) {
  const Call& call = allowed_call(exchange);
  if (leaves_to_cluster(exchange)) return;
  const ThreadKind place = place_of(call, exchange);
  if (place == ThreadKind::kDoor) exchange.peer()->set_executor(nullptr);
  place == ThreadKind::kAhead || place == ThreadKind::kDoor ? call.handler(*this, exchange)
                                                            : send_to(place, exchange);
}

/// What it asks is not known yet. It may be an edit, unless it is a viewer's.
void Service::dispatch_large(const Reply& reply, Decode decode) {
  Peer& peer = *reply.peer();
  const bool viewer = peer.is_viewer();
  Executor& executor = viewer ? executors_.readers : executors_.editors;
  peer.set_executor(&executor);
  const auto run = [this, reply, viewer, decode = std::move(decode), asked_ns = show_.clock.now_ns()] {
    const Work work(rules_, viewer, viewer ? reply.peer().get() : nullptr, asked_ns);
    v1::ClientMessage request;
    reply.serve(request, [&](Exchange& exchange) {
      decode(request);
      const Call& call = allowed_call(exchange);
      if (leaves_to_cluster(exchange)) return;
      const ThreadKind place = place_of(call, exchange);
      if (place != (viewer ? ThreadKind::kReader : ThreadKind::kEditor)) return send_to(place, exchange);
      checkpoint(call.kib * 1024);
      call.handler(*this, exchange);
    });
  };
  executor.post({run, viewer, viewer ? peer.number() : 0});
}

void Service::send_to(ThreadKind place, Exchange& exchange) {
  const Reply reply = exchange.defer();
  send_to(place, reply, std::make_shared<v1::ClientMessage>(std::move(exchange.request)));
}

void Service::send_to(ThreadKind place, const Reply& reply,
                      const std::shared_ptr<v1::ClientMessage>& request) {
  const Call& call = *find_call(*request);
  const PeerPtr& peer = reply.peer();
  const bool viewer = peer->is_viewer();
  const bool finishes = place == ThreadKind::kEditor || (place == ThreadKind::kTransport && !viewer);
  Executor& executor = executor_of(place);
  peer->set_executor(&executor);
  if (place == ThreadKind::kTransport) peer->set_used_transport();
  const auto charge = charge_in_passing(show_.account, peer->message_use(), request->SpaceUsedLong());
  const auto run = [=, this, &call, asked_ns = show_.clock.now_ns()] {
    std::optional<Work> work;
    if (place != ThreadKind::kTransport)
      work.emplace(rules_, viewer, finishes ? nullptr : reply.peer().get(), asked_ns);
    reply.serve(*request, [&](Exchange& later) {
      checkpoint(call.kib * 1024);
      call.handler(*this, later);
    });
    charge->force(0);
    // The client may have left before this gave it a part in a playback.
    if (!work && reply.peer()->outbox().closed()) show_.playbacks.leave(reply.peer()->number(), 0);
  };
  executor.post({run, viewer, finishes ? 0 : peer->number()});
}

void Service::offload(const PeerPtr& peer, std::function<void()> job) {
  executors_.readers.post({std::move(job), peer->is_viewer(), peer->number()});
}

bool Service::goes_ahead(const v1::ClientMessage& request) const {
  const Call* call = find_call(request);
  return call != nullptr && call->place == ThreadKind::kAhead;
}

std::string_view Service::answer_playhead(std::string_view envelope) {
  const std::optional<PlainSample> asked = read_plain_sample(envelope);
  const DocumentPtr document = asked ? show_.catalog.find(asked->rail) : nullptr;
  if (!document || !document->rail) return {};
  const BakedRail& baked = *document->rail;
  if (asked->revision != 0 && asked->revision != baked.revision()) return {};
  static thread_local SampleWriter writer;
  return writer.write(asked->id, baked.name(), baked.revision(), baked.rail.sample(asked->playhead),
                      to_space(asked->space, baked.rail.space()));
}

void Service::disconnect(const PeerPtr& peer, std::vector<std::pair<Reply, Decode>> left) {
  show_.connections.leave(*peer);
  if (backups_.held_by(*peer)) executors_.readers.post({[this, peer] { backups_.release(*peer); }});
  Executor* const executor = peer->executor();
  if (executor != nullptr) executor->drop(peer->number());
  if (!peer->used_transport()) return;
  // A desk may send several commands and hang up. Those that waited only for one another still count.
  if (executor != &executors_.transport || peer->is_viewer() || node_ != nullptr) left.clear();
  executors_.transport.post({[this, peer, left = std::move(left)] {
                               bool going = true;
                               for (const auto& waiting : left) {
                                 if (!std::exchange(going, false)) break;
                                 v1::ClientMessage request;
                                 waiting.first.serve(request, [&](Exchange& exchange) {
                                   waiting.second(request);
                                   const Call& call = allowed_call(exchange);
                                   going = call.role == v1::ROLE_CONTROL &&
                                           place_of(call, exchange) == ThreadKind::kTransport;
                                   if (going) call.handler(*this, exchange);
                                 });
                               }
                               show_.playbacks.leave(peer->number(), 0);
                             },
                             peer->is_viewer()});
}

void Service::submit(Exchange& exchange, Mutation mutation, Describe describe, IfOvertaken overtaken) {
  // Before the request is moved, as a reply takes its id from it.
  const Reply reply = exchange.defer();
  const auto again = overtaken == IfOvertaken::kServeAgain
                         ? std::make_shared<v1::ClientMessage>(std::move(exchange.request))
                         : nullptr;
  // SQLite copies what it is given.
  const auto charge = charge_in_passing(show_.account, Use::kMessages,
                                        2 * bytes_of(mutation) + (again ? again->SpaceUsedLong() : 0));
  executors_.sequencer.post({[this, reply, mutation = std::move(mutation), describe = std::move(describe),
                              charge, again]() mutable {
    v1::ServerMessage answer;
    const std::uint64_t term = node_ != nullptr ? node_->term() : 0;
    try {
      std::optional<Work> work(std::in_place, rules_, false, nullptr, show_.clock.now_ns());
      Outcome outcome = sequencer_.run(std::move(mutation));
      // It has happened, so its answer must not be refused.
      work.reset();
      describe(outcome, answer);
    } catch (const ApiError& failure) {
      const bool stale = again && failure.is(reason::kRevisionConflict);
      return stale ? send_to(ThreadKind::kEditor, reply, again) : reply.fail(failure);
    } catch (const std::exception& failure) {
      return reply.fail(failure);
    }
    charge->force(0);
    answer.has_command() ? send_once_saved(reply, std::move(answer), term) : reply.send(std::move(answer));
  }});
}

void Service::answer_once_saved(Exchange& exchange) {
  const auto charge = charge_in_passing(show_.account, Use::kMessages, exchange.answer.SpaceUsedLong());
  executors_.sequencer.post(
      {[this, reply = exchange.defer().release(), answer = std::move(exchange.answer), charge,
        term = node_ != nullptr ? node_->term() : 0] { send_once_saved(reply, answer, term); }});
}

/// On the sequencer's thread. Commands that pile up there are saved by the first one's commit.
void Service::send_once_saved(const Reply& reply, v1::ServerMessage answer, std::uint64_t term) {
  v1::PlaybackState& state =
      answer.has_command() ? *answer.mutable_command()->mutable_state() : *answer.mutable_cancel();
  state.set_save_error(sequencer_.save(/*mark_time=*/false));
  // In a cluster only what etcd has is sure to last, and a node that has lost the lead has dropped the rest.
  if (node_ != nullptr && (!state.save_error().empty() || term == 0 || sequencer_.term() != term))
    return reply.fail(
        outcome_unknown(state.save_error().empty() ? "the lead has changed" : state.save_error()));
  reply.send(std::move(answer));
}

}  // namespace camrail
