#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/cluster/node.pb.h"
#include "server/store/sqlite_store.hpp"

// The store's writes as rows that each replace the last, and back.

namespace camrail::cluster {

/// By "KIND/NAME/REVISION". An empty entry is a row that is gone.
using Rows = std::map<std::string, std::optional<Entry>>;

/// `cache` is as before the writes.
Rows rows_of(std::span<const Write> writes, const Store& cache);

/// They refer to `rows`, and may be made on a store that has some of them already.
std::vector<Write> writes_of(const Rows& rows);

/// Those of its rows that can be gone.
std::set<std::string> rows_in(const SqliteStore& cache);

/// Hands on all that it holds, a little at a time.
void for_all_rows(const SqliteStore& cache, const std::function<void(const Rows&)>& take);

/// Whether a row of that key is only ever written once.
bool is_written_once(const std::string& row);

/// What the rows of names start with.
inline constexpr const char* kNameRows = "name/";

}  // namespace camrail::cluster
