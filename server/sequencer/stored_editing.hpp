#pragma once

#include "server/documents/document.hpp"

namespace camrail {

/// The asset that holds the ids and keys of a name's latest revision.
Row editing_row(const Document& document);

/// From that asset. If the store has none for this revision, every entry is new in it.
Editing read_editing(const Store& store, const Document& document);

}  // namespace camrail
