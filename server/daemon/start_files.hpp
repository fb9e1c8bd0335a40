#pragma once

#include <filesystem>
#include <functional>
#include <utility>
#include <vector>

#include "camrail/v1/sequence.pb.h"
#include "camrail/wire/baked_rail.hpp"
#include "camrail/wire/rail_file.hpp"

namespace camrail {

class Service;

using FileOpener = std::function<SourceFile(const std::filesystem::path&)>;

/// The rail and sequence files that a daemon stores at its start. A bad one stops it before it has changed
/// anything.
class StartFiles {
 public:
  /// Reads them, and bakes the rails.
  StartFiles(const std::vector<std::filesystem::path>& paths, const FileOpener& open, const Limits& limits);

  /// Stores the rails and then the sequences. `keep_stored` skips those whose names are already stored.
  void store(Service& service, bool keep_stored) &&;

 private:
  std::vector<BakedRail> rails_;
  std::vector<std::pair<std::filesystem::path, v1::Sequence>> sequences_;
};

}  // namespace camrail
