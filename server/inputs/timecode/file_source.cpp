#include "server/inputs/timecode/file_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace camrail::timecode {
namespace {

class FileSource final : public ByteSource {
 public:
  explicit FileSource(const std::string& path)
      : name_(path == "-" ? "standard input" : path),
        descriptor_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
    if (descriptor_ < 0) fail();
  }
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override { ::close(descriptor_); }

  bool read(std::vector<std::uint8_t>& bytes, std::chrono::milliseconds timeout) override {
    // All that a pipe holds.
    constexpr std::size_t kMostBytes = 65'536;
    bytes.clear();
    pollfd wanted{descriptor_, POLLIN, 0};
    if (::poll(&wanted, 1, static_cast<int>(timeout.count())) <= 0) return true;
    bytes.resize(kMostBytes);
    const ssize_t count = ::read(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EAGAIN && errno != EINTR) fail();
    bytes.resize(count < 0 ? 0 : static_cast<std::size_t>(count));
    return count != 0;
  }

 private:
  [[noreturn]] void fail() const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot read " + name_);
  }

  std::string name_;
  int descriptor_;
};

}  // namespace

bool names_file(const std::string& source) {
  if (source == "-" || ::access(source.c_str(), F_OK) == 0) return true;
  // A device's arguments, which may be paths, follow a colon.
  return source.find(':') == std::string::npos && source.find_first_of("/.") != std::string::npos;
}

std::unique_ptr<ByteSource> open_file(const std::string& path) { return std::make_unique<FileSource>(path); }

}  // namespace camrail::timecode
