#pragma once

#include <vector>

#include "camrail/wire/baked_rail.hpp"
#include "camrail/wire/file_set.hpp"

namespace camrail {

class Service;

/// The files that a daemon stores at its start. A bad one stops it before it has changed anything.
class StartFiles {
 public:
  /// Bakes the rails.
  StartFiles(FileSet files, const Limits& limits);

  /// `keep_stored` skips those whose names are already stored.
  void store(Service& service, bool keep_stored) &&;

 private:
  FileSet files_;
  std::vector<BakedRail> rails_;
};

}  // namespace camrail
