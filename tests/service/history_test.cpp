#include "server/documents/history.hpp"

#include <gmock/gmock.h>

namespace camrail::test {
namespace {

using testing::ElementsAre;

/// Returns what the put pruned.
std::vector<RevisionId> add_latest(History& history, const std::string& name, std::size_t size_bytes) {
  const auto last = history.find(name, 0);
  const std::uint64_t revision = last ? last->revision + 1 : 1;
  history.add(name, {.revision = revision, .size_bytes = size_bytes});
  history.set_latest(name, revision);
  return history.prune(name);
}

std::vector<std::uint64_t> numbers(const History& history, const std::string& name) {
  std::vector<std::uint64_t> found;
  for (const History::Entry& entry : history.list(name, 0, 1000)) found.push_back(entry.revision);
  return found;
}

TEST(History, ALargeRailPaysForItsOwnEdits) {
  MemoryAccount account(1 << 20);
  History history({.bytes = 1'000'000}, account);
  for (int i = 0; i < 20; ++i) add_latest(history, "small", 100);
  add_latest(history, "deleted", 100);
  history.set_latest("deleted", 0);
  for (int i = 0; i < 50; ++i) add_latest(history, "large", 300'000);
  EXPECT_THAT(numbers(history, "large"), ElementsAre(50, 49, 48));
  EXPECT_EQ(numbers(history, "small").size(), 20);
  EXPECT_THAT(numbers(history, "deleted"), ElementsAre(1));
}

TEST(History, SmallHistoriesOutlastRevisionsThatMustBeKept) {
  MemoryAccount account(1 << 20);
  History history({.bytes = 1'000'000}, account);
  for (int i = 0; i < 20; ++i) add_latest(history, "small", 100);
  for (std::uint64_t i = 1; i <= 9; ++i) {
    add_latest(history, "large", 300'000);
    if (i <= 4) history.set_label({"large", i}, "approved", nullptr);
    if (i == 6) history.hold({"large", i}, 1, 1);
  }
  EXPECT_THAT(numbers(history, "large"), ElementsAre(9, 6, 4, 3, 2, 1));
  EXPECT_EQ(numbers(history, "small").size(), 20);
}

TEST(History, TakesTheOldestOfWhicheverNameHasMostToSpare) {
  // Each revision counts as 1,000 bytes.
  constexpr std::size_t kBody = 872;
  MemoryAccount account(1 << 20);
  History history({.bytes = 8000}, account);
  for (int i = 0; i < 5; ++i) add_latest(history, "a", kBody);
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(add_latest(history, "b", kBody).empty());
  EXPECT_THAT(add_latest(history, "c", kBody + 1000), ElementsAre(RevisionId{"a", 1}, RevisionId{"a", 2}));
}

}  // namespace
}  // namespace camrail::test
