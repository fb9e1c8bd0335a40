#pragma once

#include <string>
#include <vector>

#include "camrail/v1/edit_calls.pb.h"
#include "camrail/v1/rail_calls.pb.h"
#include "camrail/v1/sequence.pb.h"
#include "camrail/wire/json.hpp"

namespace camrail::cli {

/// A heading and then the entries, all of one length.
using Table = std::vector<std::vector<std::string>>;

/// Prints aligned columns, an entry a line whatever its text holds.
void print_table(Table table);

/// The same after a blank line, unless it has no entries.
void print_section(Table table);

/// A table of the rails, then one of the sequences if there are any.
void print_sources(const std::vector<v1::RailInfo>& rails, const std::vector<v1::SequenceInfo>& sequences);

/// One revision, or a deletion, as a printable line.
std::string summary(const v1::RailInfo& rail);
std::string summary(const v1::SequenceInfo& sequence);
std::string summary(const v1::Change& change);

/// To three decimals.
std::string decimal(double value);

/// "24" or "30000/1001".
std::string rate_text(const v1::FrameRate& rate);

template <typename Message>
std::string json_list(const std::vector<Message>& messages) {
  std::string entries;
  for (const Message& message : messages)
    entries.append(entries.empty() ? "" : ",").append(write_json(message));
  return "[" + entries + "]";
}

}  // namespace camrail::cli
