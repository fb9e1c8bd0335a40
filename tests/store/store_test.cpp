#include "server/store/sqlite_store.hpp"

#include <gmock/gmock.h>

#include <map>

#include "server/store/format.hpp"
#include "tests/support/temp_folder.hpp"

namespace camrail::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

class StoreTest : public testing::Test {
 protected:
  static Write revision(const std::string& name, std::uint64_t number, std::string_view body) {
    return writes::AddRevision{name, {.revision = number}, body};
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
    EXPECT_THAT([&] { const SqliteStore store(folder.path()); }, ThrowsMessage<StoreError>(HasSubstr(cause)));
    EXPECT_TRUE(files() == before);
  }

  void store_one() const {
    const std::string body(20000, 'x');
    SqliteStore(folder.path()).commit(std::array{revision("a", 1, body)});
  }

  TempFolder folder;
  fs::path file = folder.path() / "camrail.db";
};

TEST_F(StoreTest, KeepsWhatItIsGivenAcrossReopening) {
  const std::string binary("\0\xff\n", 3);
  const std::string odd = "b'; DROP TABLE names; --";
  SqliteStore(folder.path())
      .commit(std::vector<Write>{revision("a", 1, "first"), revision("a", 7, binary), revision(odd, 1, ""),
                                 revision("gone", 3, "x"), writes::MarkDeleted{"gone"},
                                 writes::Drop{{Table::kRevisions, "gone", 3}}});
  const SqliteStore store(folder.path());
  EXPECT_THAT(store.latest(), testing::UnorderedElementsAre(RevisionId{"a", 7}, RevisionId{odd, 1}));
  EXPECT_EQ(store.read({"a", 1}), "first");
  EXPECT_EQ(store.read({"a", 7}), binary);
  EXPECT_EQ(store.read({"gone", 3}), std::nullopt);
  EXPECT_EQ(store.last_revision(Table::kRevisions, "gone"), 3);
}

TEST_F(StoreTest, ACommitIsWholeOrNotAtAll) {
  SqliteStore store(folder.path());
  EXPECT_THROW(store.commit(std::array{revision("a", 1, "x"), revision("a", 1, "again")}), StoreError);
  EXPECT_TRUE(store.latest().empty());
}

TEST_F(StoreTest, ACopyLacksOnlyTheIdentity) {
  SqliteStore store(folder.path());
  store.commit(
      std::vector<Write>{Row{.name = kIdentityAsset, .revision = 9}, Row{.name = kSetAsset, .revision = 4}});
  const TempFolder elsewhere;
  std::ofstream(elsewhere.path() / "camrail.db") << store.copy([] { return true; }).rdbuf();
  const SqliteStore copy(elsewhere.path());
  EXPECT_EQ(copy.last_revision(Table::kAssets, kSetAsset), 4);
  EXPECT_EQ(copy.last_revision(Table::kAssets, kIdentityAsset), 0);
}

TEST_F(StoreTest, SyncsEveryCommit) { EXPECT_TRUE(SqliteStore(folder.path()).syncs_every_commit()); }

TEST_F(StoreTest, RefusesAFolderThatIsHeld) {
  const SqliteStore holder(folder.path());
  expect_refused_untouched("another daemon holds it");
}

TEST_F(StoreTest, RefusesANewerFormat) {
  store_one();
  Database(file).run("PRAGMA user_version = " + std::to_string(kFormatVersion + 1));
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

TEST_F(StoreTest, FindsOneChangedByteOfABody) {
  store_one();
  std::string bytes = read_file(file);
  bytes[bytes.rfind("xxxxxxxx")] = 'y';
  folder.write("camrail.db", bytes);
  EXPECT_THAT(SqliteStore(folder.path()).damaged(), testing::ElementsAre(testing::Field(&RowKey::name, "a")));
}

TEST_F(StoreTest, RefusesALogWithoutItsDatabase) {
  folder.write("camrail.db-wal", "the only copy of some commits");
  expect_refused_untouched("only its write-ahead log remains");
}

}  // namespace
}  // namespace camrail::test
