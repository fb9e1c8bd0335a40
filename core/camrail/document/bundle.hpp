#pragma once

#include <string>
#include <string_view>

#include "camrail/document/fields.hpp"
#include "camrail/document/limits.hpp"
#include "camrail/playback/source.hpp"

namespace camrail {

// These throw `InvalidInput`, naming the place.

/// A rail file, a sequence file or a bundle, told apart by their keys.
struct EncodedFile {
  /// The table of `Rail`, `Sequence` or `Bundle`.
  const schema::Type* type;
  std::string bytes;
};

EncodedFile read_file_text(std::string_view text, const Limits& limits = {});

/// Any of the three as an encoded `Bundle`.
std::string as_bundle(EncodedFile file);

/// Checks that an encoded `Bundle` has its parts, but not what is in them.
void check_bundle(const Fields& bundle);

/// Bakes an encoded `Bundle`. Its shots are held to their rails as a daemon holds those of a stored sequence
/// if it was packed from one, and otherwise as it holds those of a new one.
SourcePtr load_bundle(const Fields& bundle);

/// Reads and bakes a rail file or a bundle. A sequence file gets the `Refusal` RAIL_NOT_FOUND.
SourcePtr load_move(std::string_view text);

}  // namespace camrail
