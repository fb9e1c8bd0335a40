#include "server/daemon/watched_folder.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/file_set.hpp"
#include "camrail/wire/json.hpp"
#include "server/api/service.hpp"
#include "server/telemetry/log.hpp"

namespace camrail {
namespace {

/// A file is read once it has been the same for two looks, so never while it is being written.
constexpr std::chrono::milliseconds kLookInterval{100};
constexpr int kLooksPerRetry = 50;

/// Whether the refusal is of the daemon's state, and so may pass with no change to the file.
bool is_passing(const v1::Error& error) {
  return error.code() != v1::CODE_INVALID_ARGUMENT && error.field().find('.') == std::string::npos;
}

/// A path may be any bytes, and a message's text must be UTF-8.
std::string as_text(const std::filesystem::path& path) {
  v1::RefusedFile file;
  read_json(R"({"path":)" + json_string(path.string()) + "}", file);
  return file.path();
}

}  // namespace

WatchedFolder::WatchedFolder(WatchOptions options, Service& service)
    : options_(std::move(options)), service_(service) {
  look({}, /*at_once=*/true);
  thread_ = std::jthread([this](const std::stop_token& stop) {
    for (std::int64_t looks = 1; !stop.stop_requested(); ++looks) {
      if (looks % kLooksPerRetry == 0) retry(/*passing_only=*/true);
      look(stop, /*at_once=*/false);
      std::unique_lock lock(bell_->mutex);
      bell_->rung.wait_for(lock, stop, kLookInterval, [] { return false; });
    }
  });
}

void WatchedFolder::look(const std::stop_token& stop, bool at_once) {
  // A change to one file may mend another: a sequence that lacked its rail, or a name that two had.
  const bool changed = list(at_once);
  if (changed) retry(/*passing_only=*/false);
  bool tried = false;
  std::vector<std::pair<std::filesystem::path, SourceFile>> sequences;
  for (auto& [path, file] : files_) {
    if (!file.still || file.tried == file.seen || stop.stop_requested()) continue;
    file.tried = file.seen;
    tried = true;
    try {
      SourceFile source = options_.read(path);
      std::holds_alternative<v1::Sequence>(source) ? void(sequences.emplace_back(path, std::move(source)))
                                                   : put(path, file, std::move(source), stop);
    } catch (const std::exception& failure) {
      refuse(path, file, failure);
    }
  }
  // After their rails.
  for (auto& [path, source] : sequences) put(path, files_.at(path), std::move(source), stop);
  if (changed || tried) report();
}

/// Returns whether a file has just come to stand still, or has gone.
bool WatchedFolder::list(bool at_once) {
  namespace fs = std::filesystem;
  std::map<fs::path, File> before = std::exchange(files_, {});
  bool changed = false;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(options_.folder, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    const fs::path& path = entry->path();
    const bool hidden = path.filename().string().starts_with('.');
    if (hidden) entry.disable_recursion_pending();
    struct stat facts {};
    if (hidden || !options_.wants(path) || ::stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode))
      continue;
    const Stamp stamp{static_cast<std::int64_t>(facts.st_ino), facts.st_size, facts.st_ctim.tv_sec,
                      facts.st_ctim.tv_nsec};
    auto known = before.extract(path);
    File& file = files_[path] = known ? std::move(known.mapped()) : File{};
    const bool was_still = file.still;
    file.still = std::exchange(file.seen, stamp) == stamp || at_once;
    changed = changed || (file.still && !was_still);
  }
  return changed || !before.empty();
}

void WatchedFolder::put(const std::filesystem::path& path, File& file, SourceFile source,
                        const std::stop_token& stop) {
  const bool bundle = std::holds_alternative<v1::Bundle>(source);
  FileSet files;
  try {
    files.add(path, std::move(source));
    v1::ClientMessage request;
    v1::PutAllRequest& all = *request.mutable_put_all() = std::move(files.request());
    all.set_skip_unchanged(true);
    const std::string name =
        bundle ? "" : (all.rails().empty() ? all.sequences(0).name() : all.rails(0).name());
    const auto rival = std::ranges::find_if(files_, [&](const auto& other) {
      return !bundle && other.second.name == name && other.first != path;
    });
    if (rival != files_.end())
      throw in_file(path, InvalidInput("", fmt::format("{:?} has the name {} too", rival->first.string(),
                                                       in_quotes(name))));
    if (const v1::ServerMessage answer = ask(request, stop); answer.has_error())
      throw ApiError(answer.error());
    file.name = name;
    file.refusal.reset();
  } catch (const std::exception& failure) {
    if (!stop.stop_requested()) refuse(path, file, files.blame(failure));
  }
}

v1::ServerMessage WatchedFolder::ask(const v1::ClientMessage& request, const std::stop_token& stop) {
  const auto ring = [bell = bell_] {
    const std::lock_guard lock(bell->mutex);
    bell->ringing = true;
    bell->rung.notify_all();
  };
  const std::shared_ptr<Session> session =
      service_.open_session({"watch://", envelope_codec(), ring, open_grant()});
  session->receive(request.SerializeAsString());
  v1::ServerMessage answer;
  while (true) {
    if (const auto eviction = session->outbox().woken()) *answer.mutable_error() = *eviction;
    if (const auto outgoing = session->outbox().take()) answer.ParseFromString(outgoing->bytes);
    if (answer.answer_case() != v1::ServerMessage::ANSWER_NOT_SET) break;
    session->resume();
    std::unique_lock lock(bell_->mutex);
    if (!bell_->rung.wait(lock, stop, [&] { return std::exchange(bell_->ringing, false); })) break;
  }
  session->close();
  return answer;
}

void WatchedFolder::refuse(const std::filesystem::path& path, File& file, const std::exception& failure) {
  const v1::Error error = to_error(failure);
  if (!file.refusal || file.refusal->message() != error.message())
    log_warning("kept what was stored before {:?} changed: {}", path.filename().string(), error.message());
  file.refusal = error;
}

void WatchedFolder::retry(bool passing_only) {
  for (auto& [path, file] : files_) {
    if (file.refusal && (!passing_only || is_passing(*file.refusal))) file.tried.reset();
  }
}

void WatchedFolder::report() {
  constexpr std::size_t kMostReported = 100;
  std::vector<v1::RefusedFile> refused;
  for (const auto& [path, file] : files_) {
    if (!file.refusal || refused.size() == kMostReported) continue;
    refused.emplace_back().set_path(as_text(path.lexically_relative(options_.folder)));
    *refused.back().mutable_cause() = *file.refusal;
  }
  service_.set_refused_files(std::move(refused));
}

}  // namespace camrail
