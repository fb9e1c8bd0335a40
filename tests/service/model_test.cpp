// Several clients change one show at once, while their requests' steps run in a random order, the disk fails
// now and then, and the daemon stops or dies. A model that knows only the answers says what must then be
// there.
#include <fmt/core.h>

#include <random>

#include "tests/service/service_test.hpp"

namespace camrail::test {
namespace {

constexpr std::int64_t kKeep = 2;

/// A rail lasts as many seconds as its stamp, which tells which put wrote it.
struct Model {
  struct Rail {
    bool deleted = true;
    std::uint64_t last = 0;
    std::map<std::uint64_t, int> stamps;
    std::set<std::uint64_t> labelled;
    /// Those that have been latest, recent, labelled or pinned at every put since their own.
    std::set<std::uint64_t> owed;
  };

  struct Deck {
    std::string source;
    /// By effective time and id: the revision to pin, or 0 to follow the latest.
    std::map<std::pair<std::int64_t, std::uint64_t>, std::uint64_t> pins{};

    std::uint64_t pin_at(std::int64_t now_ns) const {
      const auto later = pins.lower_bound({now_ns + 1, 0});
      return later == pins.begin() ? 0 : std::prev(later)->second;
    }
  };

  bool pinned(const std::string& name, std::uint64_t revision, std::int64_t now_ns) const {
    return std::ranges::any_of(decks, [&](const auto& entry) {
      const Deck& deck = entry.second;
      const auto queued = [&](const auto& pin) { return pin.first.first > now_ns && pin.second == revision; };
      return deck.source == name &&
             (deck.pin_at(now_ns) == revision || std::ranges::any_of(deck.pins, queued));
    });
  }

  void put(const std::string& name, std::uint64_t revision, int stamp, std::int64_t now_ns) {
    Rail& rail = rails[name];
    EXPECT_EQ(revision, ++rail.last);
    rail.deleted = false;
    rail.stamps[revision] = stamp;
    rail.owed.insert(revision);
    decks.try_emplace(name, Deck{name});
    std::erase_if(rail.owed, [&](std::uint64_t old) {
      return old + kKeep <= revision && !rail.labelled.contains(old) && !pinned(name, old, now_ns);
    });
  }

  /// Takes in an answer that is no refusal, at the moment of its effect.
  void take(const v1::ClientMessage& asked, const v1::ServerMessage& answer, std::int64_t now_ns) {
    if (asked.has_put_rail()) {
      const v1::RailInfo& info = answer.put_rail().info();
      put(info.name(), info.revision(), static_cast<int>(std::lround(info.duration_s())), now_ns);
    } else if (asked.has_delete_rail()) {
      const std::string& name = asked.delete_rail().name();
      EXPECT_FALSE(std::exchange(rails[name].deleted, true));
      std::erase_if(decks, [&](const auto& deck) { return deck.second.source == name; });
    } else if (asked.has_label_revision()) {
      Rail& rail = rails[asked.label_revision().name()];
      const std::uint64_t revision = answer.label_revision().revision();
      rail.labelled.erase(revision);
      if (!asked.label_revision().label().empty()) rail.labelled.insert(revision);
      rail.owed.insert(revision);
    } else if (asked.has_create_playback()) {
      EXPECT_TRUE(decks.try_emplace("p", Deck{asked.create_playback().source()}).second);
    } else if (asked.has_delete_playback()) {
      EXPECT_EQ(decks.erase("p"), 1);
    } else {
      Deck& deck = decks.at(asked.command().playback());
      const std::uint64_t revision = asked.command().commands(0).configure().set().pinned_revision();
      deck.pins[{answer.command().effective_ns(), answer.command().id()}] = revision;
      if (revision != 0) rails[deck.source].owed.insert(revision);
    }
  }

  std::map<std::string, Rail> rails;
  std::map<std::string, Deck> decks;
};

class ShowModel : public ServiceTest, public testing::WithParamInterface<unsigned> {
 protected:
  struct Caller {
    std::optional<LocalClient> client;
    std::optional<v1::ClientMessage> asked;
  };

  int pick(std::size_t count) { return static_cast<int>(random_() % count); }

  v1::ClientMessage any_request() {
    const std::string rail = pick(3) == 0 ? "b" : "a";
    const std::string playback = pick(2) == 0 ? "p" : rail;
    const std::int64_t revision = std::max<std::int64_t>(std::ssize(model_.rails[rail].stamps) - pick(4), 1);
    const int kind = pick(20);
    if (kind < 7) return put_request(line_rail(rail, ++last_stamp_));
    if (kind == 7) return request(fmt::format("'delete_rail': {{'name': '{}'}}", pick(3) == 0 ? rail : "b"));
    if (kind < 10) {
      return request(fmt::format("'label_revision': {{'name': '{}', 'revision': {}, 'label': '{}'}}", rail,
                                 revision, pick(2) == 0 ? "kept" : ""));
    }
    if (kind < 12) return request(fmt::format("'create_playback': {{'name': 'p', 'source': '{}'}}", rail));
    if (kind == 12) return request("'delete_playback': {'playback': 'p'}");
    // A pin by number goes through the sequencer, so its answer comes at the moment of its effect.
    const std::string at =
        pick(2) == 0 ? "" : fmt::format(", 'at_ns': {}", clock.now_ns() + pick(3000) * 1'000'000LL);
    return command(playback, fmt::format("{{'configure': {{'set': {{'pinned_revision': {}}}}}}}", revision),
                   at);
  }

  /// Runs one job, if there is any, and gives the model whatever it answered.
  bool run_a_job() {
    JobQueues& queues = jobs();
    if (queues.transport.size() > 0) {
      queues.transport.run();
    } else if (queues.workers.size() > 0 && (pick(2) == 0 || queues.sequencer.size() == 0)) {
      queues.workers.run(pick(queues.workers.size()));
    } else if (queues.sequencer.size() > 0) {
      queues.sequencer.run();
    } else {
      return false;
    }
    for (Caller& caller : callers_) {
      for (const v1::ServerMessage& answer : caller.client->drain()) {
        EXPECT_NE(answer.error().reason(), "INTERNAL") << answer.error().message();
        if (!answer.has_error()) model_.take(*caller.asked, answer, clock.now_ns());
        accepted_ += answer.has_error() ? 0 : 1;
        caller.asked.reset();
      }
    }
    return true;
  }

  /// Requests that are under way are lost with it.
  void restart() {
    const bool clean = pick(2) == 0;
    if (service) {
      // What the disk failed is owed, and promised only once it has had another chance.
      if (std::exchange(store->full, false) || clean || owes_) service->stop();
      for (Caller& caller : callers_) caller.client.reset(), caller.asked.reset();
      crash();
    }
    owes_ = false;
    resume = true;
    start({}, {.revisions = kKeep});
    jobs().held = true;
    for (Caller& caller : callers_) caller.client.emplace(*service);
  }

  /// Reads the show directly, which disturbs no request that is under way.
  void check() {
    Show& show = service->show();
    for (const auto& [name, rail] : model_.rails) {
      const DocumentPtr latest = show.catalog.find(name);
      ASSERT_EQ(latest ? latest->revision() : 0, rail.deleted ? 0 : rail.last) << name;
      for (const std::uint64_t revision : rail.owed) {
        ASSERT_TRUE(store->read({name, revision})) << name << " " << revision;
        ASSERT_EQ(show.history.require(name, revision).label.empty(), !rail.labelled.contains(revision));
      }
    }
    ASSERT_EQ(show.playbacks.contains("p"), model_.decks.contains("p"));
    for (const auto& [name, deck] : model_.decks) {
      const v1::PlaybackState state = show.playbacks.state(name);
      const Model::Rail& rail = model_.rails.at(deck.source);
      const std::uint64_t pin = deck.pin_at(clock.now_ns());
      ASSERT_EQ(state.source(), deck.source);
      ASSERT_EQ(state.settings().pinned_revision(), pin) << name;
      ASSERT_NEAR(state.duration_s(), rail.stamps.at(pin != 0 ? pin : rail.last), 1e-6) << name;
    }
    v1::GetStatusResponse status;
    service->sequencer().report(status);
    ASSERT_EQ(status.set_aside_size(), 0) << status.set_aside(0).cause();
  }

  void step() {
    const int kind = pick(40);
    Caller& caller = callers_[pick(callers_.size())];
    if (kind == 0) {
      restart();
    } else if (kind < 3) {
      store->full = pick(4) == 0;
      owes_ = owes_ || store->full;
    } else if (kind < 16 && !caller.asked) {
      caller.client->send(caller.asked.emplace(any_request()));
    } else {
      run_a_job();
    }
    run_for(pick(8) == 0 ? 0.7 : 0.001);
  }

  /// With nothing else going on, a put leaves no more than must be kept.
  void check_pruning() {
    store->full = false;
    while (run_a_job()) continue;
    jobs().held = false;
    run_for(10);
    for (int i = 0; i < kKeep; ++i) {
      const v1::ClientMessage put = put_request(line_rail("a", ++last_stamp_));
      model_.take(put, LocalClient(*service).call(put), clock.now_ns());
      run_for(1);
    }
    std::set<std::uint64_t> on_disk;
    store->for_each_revision([&](std::string_view name, const RevisionRecord& record) {
      if (name == "a") on_disk.insert(record.revision);
    });
    EXPECT_EQ(on_disk, model_.rails["a"].owed);
  }

  std::mt19937 random_{GetParam()};
  Model model_;
  std::array<Caller, 4> callers_;
  int last_stamp_ = 0;
  int accepted_ = 0;
  bool owes_ = false;
};

TEST_P(ShowModel, KeepsAllThatWasAcknowledgedAndPrunesTheRest) {
  restart();
  for (int i = 0; i < 1200 && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    step();
    check();
  }
  check_pruning();
  EXPECT_GT(accepted_, 80);
  for (Caller& caller : callers_) caller.client.reset();
}

INSTANTIATE_TEST_SUITE_P(Seeds, ShowModel, testing::Range(0U, 8U));

}  // namespace
}  // namespace camrail::test
