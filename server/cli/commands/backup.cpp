#include <fmt/core.h>

#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/staged_file.hpp"

namespace camrail::cli {
namespace {

constexpr Option kFile{"FILE", "", "Where to write the copy; one that is there is replaced",
                       Option::Kind::kRequired};

void backup(const Arguments& arguments) {
  const std::string path = *arguments.text(kFile);
  // A daemon's database has this beside it, and to replace that would lose every later edit.
  if (std::filesystem::exists(path + "-wal")) {
    throw UsageError(in_quotes(path) +
                     " is a database that is in use, or was not closed; choose another name");
  }
  Client client = connect(arguments);
  StagedFile file(path);
  std::uint64_t written = 0;
  for (std::uint64_t size = 1; written < size;) {
    v1::ClientMessage request;
    request.mutable_backup()->set_offset(written);
    const v1::BackupResponse stretch = client.call(std::move(request)).backup();
    if (stretch.data().empty()) throw ApiError(reason::kMalformedMessage, "the daemon's copy ended early");
    file.stream() << stretch.data();
    file.check();
    written += stretch.data().size();
    size = stretch.size_bytes();
  }
  file.commit();
  report(fmt::format("wrote {} bytes to {}", written, in_quotes(path)));
}

}  // namespace

Command backup_command() {
  return {"backup",
          "Copy a running daemon's database, as it is at one instant",
          {kFile, kServer},
          R"(To restore it, put it as camrail.db in an empty folder, and give that to `camrail serve --data`.

Example:
  camrail backup before-the-show.db)",
          backup};
}

}  // namespace camrail::cli
