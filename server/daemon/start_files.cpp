#include "server/daemon/start_files.hpp"

#include <string>
#include <utility>

#include "server/api/service.hpp"

namespace camrail {

StartFiles::StartFiles(FileSet files, const Limits& limits) : files_(std::move(files)) {
  for (v1::Rail& rail : *files_.request().mutable_rails()) {
    rails_.push_back(
        blaming_file(files_.path_of(rail.name()), [&] { return bake(std::move(rail), limits); }));
  }
}

void StartFiles::store(Service& service, bool keep_stored) && {
  const auto& sequences = files_.request().sequences();
  try {
    service.preload(std::move(rails_), {sequences.begin(), sequences.end()}, keep_stored);
  } catch (const std::exception& failure) {
    throw files_.blame(failure);
  }
}

}  // namespace camrail
