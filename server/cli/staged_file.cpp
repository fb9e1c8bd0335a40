#include "server/cli/staged_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace camrail::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> litter = nullptr;

void remove_litter() {
  if (const char* path = litter.load()) ::unlink(path);
  litter = nullptr;
}

void remove_litter_and_die(int signal) {
  remove_litter();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void catch_fatal_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE}) {
    // What nohup has turned off stays off.
    if (std::signal(signal, remove_litter_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  // A limit on the file's size then fails the write, with a message.
  std::signal(SIGXFSZ, SIG_IGN);
}

mode_t mode_for(const fs::file_status& existing) {
  if (fs::exists(existing)) return static_cast<mode_t>(existing.permissions() & fs::perms::all);
  const mode_t mask = ::umask(0);
  ::umask(mask);
  return DEFFILEMODE & ~mask;
}

}  // namespace

StagedFile::StagedFile(fs::path path) : path_(std::move(path)) {
  std::error_code absent;
  const fs::file_status existing = fs::status(path_, absent);
  // Standard output may lead to a plain file, but the shell has already said how to open that.
  if (path_ == "/dev/stdout" || (fs::exists(existing) && !fs::is_regular_file(existing))) {
    stream_.open(path_, std::ios::binary | std::ios::app);
    check();
  } else {
    stage(existing);
  }
}

StagedFile::~StagedFile() {
  remove_litter();
  if (descriptor_ >= 0) ::close(descriptor_);
}

void StagedFile::stage(const fs::file_status& existing) {
  require(!fs::exists(existing) || ::access(path_.c_str(), W_OK) == 0);
  target_ = fs::exists(existing) ? fs::canonical(path_) : path_;
  staged_ = target_.parent_path() / ".camrail-XXXXXX";
  catch_fatal_signals();
  litter = staged_.c_str();
  descriptor_ = ::mkstemp(staged_.data());
  if (descriptor_ < 0) litter = nullptr;
  require(descriptor_ >= 0);
  stream_.open(staged_, std::ios::binary);
  // A file system with no permissions refuses this, and is none the worse.
  ::fchmod(descriptor_, mode_for(existing));
}

void StagedFile::check() const { require(stream_.good()); }

void StagedFile::commit() {
  check();
  stream_.close();
  check();
  if (staged_.empty()) return;
  require(::fsync(descriptor_) == 0 && ::rename(staged_.c_str(), target_.c_str()) == 0);
  litter = nullptr;
}

void StagedFile::require(bool succeeded) const {
  if (succeeded) return;
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot write \"" + path_.string() + '"');
}

}  // namespace camrail::cli
