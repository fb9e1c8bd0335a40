#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace camrail::test {

/// A new empty folder, removed with its contents at the end.
class TempFolder {
 public:
  TempFolder();
  ~TempFolder();

  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const noexcept { return path_; }

  /// Writes a file here and returns its path.
  std::string write(const std::string& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& file);

}  // namespace camrail::test
