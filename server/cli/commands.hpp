#pragma once

#include "server/cli/command.hpp"

namespace camrail::cli {

// Each is in the file of its name under commands/.
Command serve_command();
Command put_command();
Command pack_command();
Command import_command();
Command process_command();
Command get_command();
Command list_command();
Command delete_command();
Command sample_command();
Command info_command();
Command check_command();
Command flatten_command();
Command bezier_command();
Command create_command();
Command watch_command();
Command status_command();
Command export_command();
Command edit_command();
Command monitor_command();
Command record_command();
Command timecode_command();
Command nudge_command();
Command takes_command();
Command backup_command();
Command bench_command();

// In commands/history.cpp.
Command history_command();
Command revert_command();
Command label_command();
Command notes_command();

// In commands/watch.cpp.
Command changes_command();

// In commands/outputs.cpp.
Command output_command();

// In commands/transport.cpp.
Command play_command();
Command pause_command();
Command stop_command();
Command seek_command();
Command step_command();
Command set_command();
Command cancel_command();

}  // namespace camrail::cli
