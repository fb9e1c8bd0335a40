#include "camrail/wire/file_set.hpp"

#include <fmt/format.h>

#include <utility>

#include "camrail/rail/invalid_input.hpp"

namespace camrail {

template <typename Entry>
void FileSet::add_entry(const std::filesystem::path& path, Entry entry, bool bundled, const char* list,
                        google::protobuf::RepeatedPtrField<Entry>& entries) {
  if (const auto found = names_.find(entry.name()); found != names_.end()) {
    const Named& earlier = found->second;
    if ((bundled || earlier.bundled) && earlier.entry->SerializeAsString() == entry.SerializeAsString())
      return;
    throw in_file(path, InvalidInput("", "an earlier file has the name " + in_quotes(entry.name()) + " too"));
  }
  const std::string place = fmt::format("{}[{}]", list, entries.size());
  paths_.emplace(place, path);
  const Entry& added = *entries.Add() = std::move(entry);
  names_.emplace(added.name(), Named{&added, bundled, place});
}

void FileSet::add(const std::filesystem::path& path, SourceFile file) {
  auto& rails = *request_.mutable_rails();
  auto& sequences = *request_.mutable_sequences();
  if (auto* rail = std::get_if<v1::Rail>(&file))
    return add_entry(path, std::move(*rail), false, "rails", rails);
  if (auto* sequence = std::get_if<v1::Sequence>(&file))
    return add_entry(path, std::move(*sequence), false, "sequences", sequences);
  auto& bundle = std::get<v1::Bundle>(file);
  for (v1::BundledRail& entry : *bundle.mutable_rails())
    add_entry(path, std::move(*entry.mutable_rail()), true, "rails", rails);
  add_entry(path, std::move(*bundle.mutable_sequence()), true, "sequences", sequences);
}

ApiError FileSet::blame(const std::exception& failure) const {
  const v1::Error error = to_error(failure);
  const auto found = paths_.find(error.field().substr(0, error.field().find('.')));
  return found == paths_.end() ? ApiError(error) : in_file(found->second, failure);
}

ApiError in_entry(const std::string& entry, const std::string& name, const std::exception& failure) {
  v1::Error error = to_error(failure);
  error.set_field(error.field().empty() ? entry : entry + "." + error.field());
  error.set_message(fmt::format("in {}, {}", in_quotes(name), error.message()));
  return ApiError(std::move(error));
}

}  // namespace camrail
