#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace camrail::cli {

/// Output that replaces a file whole or not at all. It goes to a hidden file beside it, which a failure or a
/// fatal signal removes. A link is followed and permissions are kept; a pipe or a device is written directly.
///
/// One at a time, as it handles signals. Failures are `std::system_error`, naming the file.
class StagedFile {
 public:
  explicit StagedFile(std::filesystem::path path);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  std::ostream& stream() { return stream_; }

  /// Throws if a write has failed.
  void check() const;

  /// Puts the file in place, once it is on disk.
  void commit();

 private:
  void stage(const std::filesystem::file_status& existing);
  void require(bool succeeded) const;

  std::filesystem::path path_;
  /// Where `path_` leads, and the hidden file. Both are empty when writing directly.
  std::filesystem::path target_;
  std::string staged_;
  int descriptor_ = -1;
  std::ofstream stream_;
};

}  // namespace camrail::cli
