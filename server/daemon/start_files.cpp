#include "server/daemon/start_files.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/rail_file.hpp"
#include "camrail/wire/source_convert.hpp"
#include "server/api/service.hpp"

namespace camrail {

StartFiles::StartFiles(const std::vector<std::filesystem::path>& paths, const FileOpener& open,
                       const Limits& limits) {
  std::set<std::string> names;
  for (const std::filesystem::path& path : paths) {
    SourceFile file = open(path);
    const std::string name = std::visit([](const auto& source) { return source.name(); }, file);
    if (!names.insert(name).second) {
      throw in_file(path, InvalidInput("", "an earlier file has the name " + in_quotes(name) + " too"));
    }
    if (auto* rail = std::get_if<v1::Rail>(&file)) {
      rails_.push_back(blaming_file(path, [&] { return bake(std::move(*rail), limits); }));
    } else {
      sequences_.emplace_back(path, std::get<v1::Sequence>(std::move(file)));
    }
  }
}

void StartFiles::store(Service& service, bool keep_stored) && {
  const Catalog& catalog = service.show().catalog;
  const auto skipped = [&](const std::string& name, DocumentKind kind) {
    const DocumentPtr stored = catalog.find(name);
    if (stored ? stored->kind() == kind : !service.show().playbacks.contains(name))
      return stored && keep_stored;
    if (keep_stored) return true;
    throw std::runtime_error("a file's name, " + in_quotes(name) +
                             ", is taken; rails, sequences and playbacks share one set of names");
  };
  std::erase_if(rails_, [&](const BakedRail& rail) { return skipped(rail.name(), DocumentKind::kRail); });
  std::erase_if(sequences_,
                [&](const auto& file) { return skipped(file.second.name(), DocumentKind::kSequence); });

  const RailFinder find = [&](const std::string& name) {
    const auto found = std::find_if(rails_.begin(), rails_.end(),
                                    [&](const BakedRail& rail) { return rail.name() == name; });
    return found != rails_.end() ? named(*found) : catalog.rail_finder()(name);
  };
  for (const auto& file : sequences_) blaming_file(file.first, [&] { check_sequence(file.second, find); });

  for (BakedRail& rail : std::exchange(rails_, {})) service.preload(std::move(rail));
  for (const auto& file : std::exchange(sequences_, {})) service.preload(file.second);
}

}  // namespace camrail
