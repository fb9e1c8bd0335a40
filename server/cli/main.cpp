#include "camrail/cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace camrail::cli;
  const Program program{
      .name = "camrail",
      .version = CAMRAIL_VERSION,
      .summary = "Camera rails: exact position, direction and banked frame at any playhead",
      .notes = R"(Examples:
  camrail sample canyon.json --fps 24    every frame of a rail file, with no daemon
  camrail serve canyon.json              serve it over TCP and gRPC
  camrail sample canyon --time=2.5       ask the daemon
  camrail play canyon                    roll it for every client
  camrail watch canyon --fps 24          follow it

`camrail COMMAND --help` tells more. Exit status: 0 done, 1 refused or failed, 2 wrong usage.)",
      .commands = {serve_command(),  put_command(),     get_command(),    list_command(),   delete_command(),
                   edit_command(),   history_command(), revert_command(), label_command(),  changes_command(),
                   sample_command(), export_command(),  info_command(),   check_command(),  flatten_command(),
                   bezier_command(), play_command(),    pause_command(),  stop_command(),   seek_command(),
                   step_command(),   set_command(),     cancel_command(), create_command(), watch_command(),
                   status_command()}};
  return run(program, argc, argv);
}
