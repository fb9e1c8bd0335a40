#pragma once

#include <string>
#include <vector>

#include "server/cli/command.hpp"

namespace camrail::cli {

/// The tokens in the file that `option` names, one to a line, or else the one in the environment's
/// `variable`. Throws at a file with none, unless it `may_be_empty`, and at a token that is malformed; no
/// message holds a token.
std::vector<std::string> read_tokens(const Arguments& arguments, const Option& option, const char* variable,
                                     bool may_be_empty = false);

}  // namespace camrail::cli
