#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/options.hpp"

int main(int argc, char** argv) {
  using namespace camrail::cli;
  Program program{.name = "camrail",
                  .version = CAMRAIL_VERSION,
                  .summary = "Camera rails: exact position, direction and banked frame at any playhead",
                  .notes = R"(Examples:
  camrail sample canyon.json --fps 24    every frame of a rail file, with no daemon
  camrail serve canyon.json              serve it over TCP and gRPC
  camrail sample canyon --time=2.5       ask the daemon
  camrail play canyon                    roll it for every client
  camrail watch canyon --fps 24          follow it

`camrail COMMAND --help` tells more. Exit status: 0 done, 1 refused or failed, 2 wrong usage.)",
                  .commands = {with_file_options(serve_command()),
                               with_file_options(put_command()),
                               with_file_options(pack_command()),
                               get_command(),
                               list_command(),
                               delete_command(),
                               edit_command(),
                               history_command(),
                               revert_command(),
                               label_command(),
                               notes_command(),
                               changes_command(),
                               with_file_options(sample_command()),
                               with_file_options(import_command()),
                               with_file_options(process_command()),
                               with_file_options(export_command()),
                               with_file_options(info_command()),
                               with_file_options(check_command()),
                               with_file_options(flatten_command()),
                               with_file_options(bezier_command()),
                               play_command(),
                               pause_command(),
                               stop_command(),
                               seek_command(),
                               step_command(),
                               set_command(),
                               cancel_command(),
                               nudge_command(),
                               takes_command(),
                               create_command(),
                               watch_command(),
                               output_command(),
                               monitor_command(),
                               record_command(),
                               timecode_command(),
                               status_command(),
                               backup_command(),
                               bench_command()}};
  add_credential_options(program.commands);
  return run(program, argc, argv);
}
