#include "server/cluster/mirror.hpp"

#include <utility>

#include "server/telemetry/log.hpp"

namespace camrail::cluster {

Mirror::Mirror(Etcd& etcd, ClusterStore& store, Service& service, std::function<void()> on_news)
    : etcd_(etcd), store_(store), service_(service), on_news_(std::move(on_news)) {
  const Member member = store.member();
  for (const v1::Node& node : member.nodes()) view_.overview.nodes.emplace(node.name(), node);
}

void Mirror::start() {
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::string fault;
      try {
        follow(stop);
      } catch (const std::exception& failure) {
        fault = failure.what();
      }
      if (!fault.empty() && view().fault.empty() && !stop.stop_requested())
        log_warning("out of step with etcd: {}", fault);
      change_view([&](View& view) {
        view.in_step = false;
        view.fault = fault;
      });
      std::this_thread::sleep_for(std::chrono::milliseconds(fault.empty() ? 5 : 100));
    }
  });
}

void Mirror::stop() { thread_ = {}; }

Mirror::View Mirror::view() const {
  const std::lock_guard lock(mutex_);
  return view_;
}

void Mirror::change_view(const std::function<void(View&)>& change) {
  {
    const std::lock_guard lock(mutex_);
    change(view_);
  }
  on_news_();
}

/// Returns when the watch breaks. It needs no history from etcd, so nothing that was compacted is missed.
void Mirror::follow(const std::stop_token& stop) {
  const Overview overview = store_.ledger().look();
  if (const std::string obstacle = store_.obstacle(overview.head); !obstacle.empty())
    throw std::runtime_error(obstacle);
  catch_up(overview);
  change_view([&](View& view) { view = {overview, true}; });
  service_.on_sequencer([&] { store_.remember(overview.nodes); });
  seen_.clear();
  etcd_.watch(store_.ledger().keys().prefix, overview.revision + 1, [&](const etcd::Events& events) {
    return !stop.stop_requested() &&
           std::ranges::all_of(events.events(), [this](const etcd::Event& event) { return take(event); });
  });
}

void Mirror::catch_up(const Overview& overview) {
  Head own;
  std::set<std::string> held;
  const auto is_behind = [&] {
    return own.commit() < overview.head.commit() || own.epoch() != overview.head.epoch();
  };
  service_.on_sequencer([&] {
    own = store_.member().head();
    shown_commit_ = own.commit();
    if (is_behind()) held = store_.held_rows();
  });
  // A first leader may have made its first commit since the look.
  if (!is_behind() ||
      (own.run() == store_.run() && own.commit() > overview.head.commit() && store_.term() != 0))
    return;
  const Batch batch =
      store_.ledger().catch_up(overview, own.epoch() == overview.head.epoch() ? own.commit() : 0, held);
  if (!absorb(batch, own.commit())) throw std::runtime_error("the copy changed while it was fetched");
}

/// False if the watch must start again.
bool Mirror::take(const etcd::Event& event) {
  const Keys& keys = store_.ledger().keys();
  const etcd::KeyValue& kv = event.kv();
  const bool put = event.type() == 0;
  if (kv.key().starts_with(keys.rows)) {
    put ? void(seen_[kv.key()] = kv.value()) : void(seen_.erase(kv.key()));
  } else if (kv.key() == keys.head) {
    return put && take_head(kv);
  } else if (kv.key() == keys.leader) {
    change_view([&](View& view) {
      view.overview.revision = kv.mod_revision();
      view.overview.leader.ParseFromString(kv.value());
      view.overview.leader_revision = put ? kv.mod_revision() : 0;
    });
  } else if (kv.key().starts_with(keys.nodes)) {
    const std::string name = kv.key().substr(keys.nodes.size());
    change_view([&](View& view) {
      put ? void(view.overview.nodes[name].ParseFromString(kv.value()))
          : void(view.overview.nodes.erase(name));
    });
    service_.on_sequencer([&] { store_.remember(view().overview.nodes); });
  }
  return true;
}

bool Mirror::take_head(const etcd::KeyValue& put) {
  const std::map<std::string, std::string> seen = std::exchange(seen_, {});
  Batch batch{{}, put.mod_revision()};
  if (!batch.head.ParseFromString(put.value()) || !store_.obstacle(batch.head).empty()) return false;
  // The commit is this node's own, unless it was given up for lost.
  if (batch.head.run() == store_.run()) service_.on_sequencer([] {});
  if (batch.head.commit() <= store_.commit_number()) {
    shown_commit_ = batch.head.commit();
    return true;
  }
  std::optional<Rows> rows = store_.ledger().assemble(seen, batch.head);
  if (!rows) return false;
  batch.rows = *std::move(rows);
  return absorb(batch, batch.head.commit() - 1);
}

/// False unless the copy is still at `from_commit`.
bool Mirror::absorb(const Batch& batch, std::uint64_t from_commit) {
  bool fits = false;
  service_.on_sequencer([&] {
    fits = store_.commit_number() == from_commit;
    if (!fits) return;
    service_.sequencer().absorb(store_.absorb(batch), batch.head.term(), batch.head.run() == store_.run());
    service_.show().clock.set_id(batch.head.epoch());
    shown_commit_ = batch.head.commit();
  });
  on_news_();
  return fits;
}

}  // namespace camrail::cluster
