#include "server/store/store.hpp"

#include <gmock/gmock.h>

#include <map>

#include "tests/support/temp_folder.hpp"

namespace camrail::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

class StoreTest : public testing::Test {
 protected:
  std::map<std::string, std::string> stored() const {
    std::map<std::string, std::string> bodies;
    Store(folder.path()).for_each(DocumentKind::kRail, [&](const StoredRevision& one) {
      bodies[one.name] = one.body;
    });
    return bodies;
  }

  std::map<fs::path, std::string> files() const {
    std::map<fs::path, std::string> contents;
    for (const auto& entry : fs::directory_iterator(folder.path())) {
      // The shared-memory index is SQLite's scratch space.
      if (entry.path().extension() != ".db-shm") contents[entry.path()] = read_file(entry.path());
    }
    return contents;
  }

  void expect_refused_untouched(const std::string& cause) const {
    const auto before = files();
    EXPECT_THAT([&] { const Store store(folder.path()); }, ThrowsMessage<StoreError>(HasSubstr(cause)));
    EXPECT_TRUE(files() == before);
  }

  void store_one() const { Store(folder.path()).put(DocumentKind::kRail, "a", std::string(20000, 'x')); }

  TempFolder folder;
  fs::path file = folder.path() / "camrail.db";
};

TEST_F(StoreTest, KeepsTheLatestBodyAcrossReopening) {
  const std::string binary("\0\xff\n", 3);
  {
    Store store(folder.path());
    store.put(DocumentKind::kRail, "a", "first");
    store.put(DocumentKind::kRail, "a", binary);
    store.put(DocumentKind::kRail, "b'; DROP TABLE names; --", "");
    store.put(DocumentKind::kRail, "gone", "x");
    store.remove("gone");
  }
  EXPECT_EQ(stored(), (std::map<std::string, std::string>{{"a", binary}, {"b'; DROP TABLE names; --", ""}}));
}

TEST_F(StoreTest, NeverRepeatsARevisionEvenAfterADelete) {
  {
    Store store(folder.path());
    EXPECT_EQ(store.put(DocumentKind::kRail, "a", "x"), 1U);
    EXPECT_EQ(store.put(DocumentKind::kRail, "a", "x"), 2U);
    store.remove("a");
  }
  EXPECT_EQ(Store(folder.path()).put(DocumentKind::kRail, "a", "x"), 3U);
}

TEST_F(StoreTest, KeepsTheLastRevisionsAndThoseThatArePinned) {
  Store store(folder.path(), {.revisions = 2});
  store.put(DocumentKind::kRail, "a", "1");
  store.save_playbacks(std::vector<SavedPlayback>{{"p", "a", "", {{"a", 1}}}});
  for (const char* body : {"2", "3", "4"}) store.put(DocumentKind::kRail, "a", body);
  EXPECT_EQ(store.read("a", 1).value().body, "1");
  EXPECT_FALSE(store.read("a", 2));
  EXPECT_EQ(store.read("a", 3).value().body, "3");
  store.remove_playback("p");
  store.put(DocumentKind::kRail, "a", "5");
  EXPECT_FALSE(store.read("a", 1));
}

TEST_F(StoreTest, DropsTheOldestRevisionsToStayWithinItsBudgetButNeverALatest) {
  Store store(folder.path(), {.database_bytes = 400'000});
  const std::string body(100'000, 'x');
  store.put(DocumentKind::kRail, "untouched", body);
  for (int i = 0; i < 5; ++i) store.put(DocumentKind::kRail, "a", body);
  EXPECT_TRUE(store.read("untouched", 1));
  EXPECT_FALSE(store.read("a", 3));
  EXPECT_TRUE(store.read("a", 4));
}

TEST_F(StoreTest, SyncsEveryCommit) { EXPECT_TRUE(Store(folder.path()).syncs_every_commit()); }

TEST_F(StoreTest, RefusesAFolderThatIsHeld) {
  const Store holder(folder.path());
  expect_refused_untouched("another daemon holds it");
}

TEST_F(StoreTest, RefusesANewerFormat) {
  store_one();
  Database(file).run("PRAGMA user_version = " + std::to_string(Store::kFormatVersion + 1));
  expect_refused_untouched("a newer camrail wrote it");
}

TEST_F(StoreTest, RefusesANewerFormatWithoutFoldingInItsLog) {
  store_one();
  {
    Database crashed(file);
    crashed.set_checkpoint_on_close(false);
    crashed.run("PRAGMA user_version = 99");
  }
  ASSERT_GT(fs::file_size(file.string() + "-wal"), 0U);
  expect_refused_untouched("format 99");
}

TEST_F(StoreTest, RefusesAnotherProgramsDatabase) {
  Database(file).run("CREATE TABLE recipes (name)");
  expect_refused_untouched("not camrail's");
}

TEST_F(StoreTest, RefusesAFileThatIsNoDatabase) {
  folder.write("camrail.db", std::string(5000, '?'));
  expect_refused_untouched("not a database");
}

TEST_F(StoreTest, RefusesATruncatedFile) {
  store_one();
  fs::resize_file(file, fs::file_size(file) - 8192);
  expect_refused_untouched("malformed");
}

TEST_F(StoreTest, RefusesOneChangedByteOfABody) {
  store_one();
  std::string bytes = read_file(file);
  bytes[bytes.rfind("xxxxxxxx")] = 'y';
  folder.write("camrail.db", bytes);
  expect_refused_untouched("fails its checksum");
}

TEST_F(StoreTest, RefusesALogWithoutItsDatabase) {
  folder.write("camrail.db-wal", "the only copy of some commits");
  expect_refused_untouched("only its write-ahead log remains");
}

}  // namespace
}  // namespace camrail::test
