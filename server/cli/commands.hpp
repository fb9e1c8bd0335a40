#pragma once

#include "camrail/cli/command.hpp"

namespace camrail::cli {

// Each is in the file of its name under commands/.
Command serve_command();
Command put_command();
Command get_command();
Command list_command();
Command delete_command();
Command sample_command();
Command info_command();
Command flatten_command();
Command bezier_command();

}  // namespace camrail::cli
