#include "camrail/store/store.hpp"

#include "camrail/store/format.hpp"

namespace camrail {

Store::Store(const std::filesystem::path& folder)
    : lock_(folder), database_(open_checked(folder / "camrail.db")) {}

void Store::for_each(DocumentKind kind, const std::function<void(const Document&)>& visit) const {
  Statement row = database_.query(
      "SELECT name, revision, body FROM names JOIN revisions USING (name, revision) "
      "WHERE NOT deleted AND kind = ?",
      static_cast<std::int64_t>(kind));
  while (row.step()) {
    visit({kind, std::string(row.bytes(0)), static_cast<std::uint64_t>(row.integer(1)),
           std::string(row.bytes(2))});
  }
}

std::uint64_t Store::put(DocumentKind kind, std::string_view name, std::string_view body) {
  std::int64_t revision = 0;
  database_.transact([&] {
    revision = database_.integer("SELECT revision FROM names WHERE name = ?", name) + 1;
    database_.run("INSERT OR REPLACE INTO names VALUES (?, ?, FALSE)", name, revision);
    database_.run("DELETE FROM revisions WHERE name = ?", name);
    database_.run("INSERT INTO revisions (name, revision, kind, checksum, body) VALUES (?, ?, ?, ?, ?)", name,
                  revision, static_cast<std::int64_t>(kind), checksum(body), Blob{body});
  });
  return revision;
}

void Store::remove(std::string_view name) {
  database_.transact([&] {
    database_.run("UPDATE names SET deleted = TRUE WHERE name = ?", name);
    database_.run("DELETE FROM revisions WHERE name = ?", name);
  });
}

bool Store::syncs_every_commit() const {
  constexpr std::int64_t kFull = 2;
  return database_.integer("PRAGMA synchronous") >= kFull;
}

}  // namespace camrail
