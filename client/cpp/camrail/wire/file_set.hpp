#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "camrail/wire/rail_file.hpp"

namespace camrail {

/// Files that are to be stored together.
class FileSet {
 public:
  /// Throws `ApiError` at a name that an earlier file has, unless a bundle only repeats a rail or a sequence.
  void add(const std::filesystem::path& path, SourceFile file);

  bool has(const std::string& name) const { return names_.contains(name); }
  std::filesystem::path path_of(const std::string& name) const { return paths_.at(names_.at(name).place); }
  v1::PutAllRequest& request() noexcept { return request_; }

  /// A refusal of the request, as the fault of the file whose entry it names, if any.
  ApiError blame(const std::exception& failure) const;

 private:
  struct Named {
    const google::protobuf::Message* entry;
    bool bundled;
    /// Such as "rails[2]".
    std::string place;
  };

  template <typename Entry>
  void add_entry(const std::filesystem::path& path, Entry entry, bool bundled, const char* list,
                 google::protobuf::RepeatedPtrField<Entry>& entries);

  v1::PutAllRequest request_;
  std::map<std::string, Named> names_;
  /// By place.
  std::map<std::string, std::filesystem::path> paths_;
};

/// A refusal of one entry of a `PutAllRequest`, such as "rails[2]", of that name.
ApiError in_entry(const std::string& entry, const std::string& name, const std::exception& failure);

/// What `action` returns. Whatever it throws is the fault of that entry, if one is named.
template <typename Action>
auto blaming_entry(const std::string& entry, const std::string& name, Action action) {
  try {
    return action();
  } catch (const std::exception& failure) {
    if (entry.empty()) throw;
    throw in_entry(entry, name, failure);
  }
}

}  // namespace camrail
