#include "server/cluster/node_parts.hpp"

#include <pthread.h>

#include <algorithm>
#include <utility>

#include "camrail/document/names.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

using cluster::kMs;

/// Returns whether it came true in that time.
bool await_true(std::int64_t within_ns, const std::function<bool()>& condition) {
  for (const std::int64_t end_ns = cluster::steady_ns() + within_ns; !condition();) {
    if (cluster::steady_ns() >= end_ns) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

void name_relay_thread() { ::pthread_setname_np(::pthread_self(), "camrail-relay"); }

}  // namespace

Node::Parts::Parts(cluster::Etcd& etcd, cluster::ClusterStore& store, const ClusterOptions& options,
                   std::function<std::string()> token)
    : options_(options),
      token_(std::move(token)),
      etcd_(etcd),
      store_(store),
      first_client_((store_.run() % 900'000 + 100'000) * Connections::kNumbersPerNode),
      peers_([this](const auto& address, const auto& stop) { return dial(address, stop); },
             {[this](const cluster::Beat* whole) { on_peer_change(whole); },
              [this](cluster::News news) { on_news(std::move(news)); },
              [this](const cluster::Beat& theirs) {
                const bool may_send_first = theirs.sending() || cluster::is_senior(theirs, own_beat());
                return leaving_ || (!options_.viewers_only && may_send_first);
              }}),
      relay_([this](const auto& address, const auto& stop) { return dial(address, stop); },
             {[this](const v1::ClientMessage& request) { return destination(request); },
              [this](const std::string& address) { return is_up(address); },
              [this](std::uint64_t commit) { return await_commit(commit); }}),
      quick_relays_(8, name_relay_thread),
      slow_relays_(4, name_relay_thread) {}

Client Node::Parts::dial(const std::string& address, const std::stop_token& stop) const {
  return Client(address, {.connect_timeout = std::chrono::milliseconds(800),
                          .call_timeout = std::chrono::seconds(2),
                          .stop = stop,
                          .name = std::string(cut_to("node " + options_.node, kMaxNameBytes)),
                          .credentials = {token_(), options_.node_ca}});
}

void Node::Parts::check_name_free() const {
  cluster::Beat beat;
  std::string address;
  try {
    const cluster::Overview overview = store_.ledger().look();
    const auto entry = overview.nodes.find(options_.node);
    if (entry == overview.nodes.end() || entry->second.tcp() == entry_.tcp()) return;
    address = entry->second.tcp();
    beat.ParseFromString(dial(address, {}).call(cluster::ask_for_beat(true)).node_beat().body());
  } catch (const std::exception&) {
    return;  // That was an earlier run of this node, or nobody can tell.
  }
  if (beat.node().name() != options_.node) return;
  throw std::runtime_error(fmt::format("a node named {} is running at {}; give this one another --node",
                                       in_quotes(options_.node), address));
}

void Node::Parts::start(Service& service, const Doors& doors, const std::optional<Timecode>& house) {
  entry_.set_name(options_.node);
  entry_.set_tcp(doors.tcp);
  entry_.set_grpc(doors.grpc);
  entry_.set_http(doors.http);
  entry_.set_version(CAMRAIL_VERSION);
  entry_.set_viewers_only(options_.viewers_only);
  if (store_.reached_etcd()) check_name_free();
  service_ = &service;
  house_ = house;
  Show& show = service.show();
  began_ns_ = round_ns_ = cluster::steady_ns();
  led_ns_ = began_ns_;
  // A node for viewers comes after every other.
  started_server_ns_ = options_.viewers_only ? kNever : show.clock.unix_ms() * kMs;
  show.clock.set_id(store_.member().head().epoch());
  show.connections.number_from(first_client_);
  show.tickers[0].send_outputs_between(kNever, kNever);
  herald_.emplace(show.connections);
  show.playbacks.set_herald(
      [this](PlaybackRecord record) { herald_->tell(service_->sequencer().term(), std::move(record)); });
  show.house.set_herald(
      [this](const std::string& saved) { herald_->tell_house(service_->sequencer().term(), saved); });
  mirror_.emplace(etcd_, store_, service, [this] {
    election_->wake();
    const std::lock_guard lock(commit_mutex_);
    committed_.notify_all();
  });
  election_.emplace(etcd_, store_, *mirror_, peers_,
                    cluster::Election::Listener{[this] {
                                                  return !options_.viewers_only && !leaving_ && has_clock_ &&
                                                         service_->sequencer().fault().empty();
                                                },
                                                [this](std::uint64_t term) { on_elected(term); }});
  service.set_node(this);
  mirror_->start();
  election_->start(entry_);
  rounds_ = std::jthread([this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(ready_ ? 50 : 5)))
      make_round();
  });
  const auto has_show = [this] {
    if (term() != 0) return true;
    const std::vector<cluster::PeerState> peers = peers_.states();
    return has_clock_ && std::ranges::any_of(peers, [&](const cluster::PeerState& peer) {
             return peer.is_up(cluster::steady_ns()) && peer.beat->term() != 0 &&
                    peer.beat->commit() <= mirror_->shown_commit();
           });
  };
  await_true(store_.reached_etcd() ? 4000 * kMs : 1000 * kMs, has_show);
  // What the leader has just told it comes first.
  service.on_sequencer([] {});
  ready_ = true;
  judge();
  log_info("joined the show {} as the node {}", in_quotes(options_.show), in_quotes(options_.node));
}

void Node::Parts::on_elected(std::uint64_t term) {
  const std::vector<cluster::PeerState> peers = peers_.states();
  const bool cold = !ready_ && std::ranges::none_of(peers, &cluster::PeerState::linked);
  service_->on_sequencer([&] {
    store_.begin_term(term);
    service_->sequencer().lead(term);
    if (cold || !service_->show().house.rate()) service_->show().house.start(house_);
    if (const std::string failure = service_->sequencer().save(/*mark_time=*/true); !failure.empty())
      throw NoQuorum(failure);
    service_->show().clock.set_id(store_.member().head().epoch());
  });
  log_info("this node leads");
  judge();
}

void Node::Parts::on_news(cluster::News news) {
  service_->post_to_sequencer([this, news = std::move(news)] {
    Sequencer& sequencer = service_->sequencer();
    news.playback().empty()
        ? sequencer.hear_house(news.term(), news.body())
        : sequencer.hear(news.term(), {Table::kPlaybacks, news.playback(), news.body(), news.source()});
    if (sequencer.term() == 0) store_.end_term(store_.term());
  });
}

void Node::Parts::on_peer_change(const cluster::Beat* whole) {
  judge();
  if (whole == nullptr) return;
  Show& show = service_->show();
  if (whole->term() > service_->sequencer().term()) show.house.hear(whole->house());
  if (!whole->sending() || is_sending()) return;
  for (const cluster::Progress& output : whole->outputs()) {
    OutputProgress progress{output.sent(), output.missed(), output.clamped()};
    for (int axis = 0; axis < std::min(output.angles_rad_size(), 3); ++axis)
      progress.angles_rad[axis] = output.angles_rad(axis);
    show.outputs.keep_up(output.name(), progress);
  }
}

void Node::Parts::hand_over() {
  leaving_ = true;
  election_->stop();
  if (term() != 0) {
    service_->on_sequencer([this] {
      service_->sequencer().save(/*mark_time=*/true);
      store_.end_term(store_.term());
    });
  }
  judge();
  const auto is_relieved = [this, since_ns = cluster::steady_ns()] {
    bool another_could = false;
    for (const cluster::PeerState& peer : peers_.states()) {
      if (!peer.is_up(cluster::steady_ns()) || peer.node.viewers_only() || peer.beat->leaving()) continue;
      if (peer.beat->sending() && peer.beat->sent_ns() > since_ns) return true;
      another_could = true;
    }
    return !another_could;
  };
  await_true(500 * kMs, is_relieved);
  election_->resign();
}

void Node::Parts::stop() {
  if (!election_) return;
  etcd_.give_up();
  relay_.stop();
  rounds_ = {};
  election_->stop();
  mirror_->stop();
  peers_.set_nodes({});
  quick_relays_.stop();
  slow_relays_.stop();
}

Node::Node(SqliteStore& cache, const ClusterOptions& options, std::function<std::string()> token)
    : etcd_(std::make_unique<cluster::Etcd>(options)),
      store_(std::make_unique<cluster::ClusterStore>(cache, *etcd_, options)),
      parts_(std::make_unique<Parts>(*etcd_, *store_, options, std::move(token))) {}

Node::~Node() = default;

Store& Node::store() { return *store_; }

void Node::start(Service& service, const Doors& doors, const std::optional<Timecode>& house) {
  parts_->start(service, doors, house);
}

void Node::hand_over() { parts_->hand_over(); }

void Node::stop() { parts_->stop(); }

void Node::detach() { parts_.reset(); }

}  // namespace camrail
