// The only file that includes CLI11, which is slow to compile.

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "camrail/cli/command.hpp"
#include "camrail/cli/output.hpp"
#include "camrail/wire/api_error.hpp"

namespace camrail::cli {
namespace {

constexpr int kDone = 0;
constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

void declare(CLI::App& app, const Option& option) {
  const std::string name(option.name);
  const std::string help(option.help);
  CLI::Option* declared = nullptr;
  if (option.kind == Option::Kind::kSwitch) {
    declared = app.add_flag(name, help)->disable_flag_override();
  } else {
    declared = app.add_option(name, CLI::callback_t(), help)->type_name(std::string(option.value_name));
  }
  if (option.kind == Option::Kind::kRequired) declared->required();
  if (option.kind == Option::Kind::kMany) declared->expected(1, -1)->allow_extra_args();
  if (!option.variable.empty()) declared->envname(std::string(option.variable));
}

void declare(CLI::App& app, const Program& program) {
  constexpr std::size_t kHelpColumn = 30;
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version", fmt::format("{} {}", program.name, program.version));
  app.require_subcommand(1, 1);
  app.footer(std::string(program.notes));
  for (const Command& command : program.commands) {
    CLI::App& sub = *app.add_subcommand(std::string(command.name), std::string(command.summary));
    sub.group("Commands")->footer(std::string(command.notes));
    for (const Option& option : command.options) declare(sub, option);
  }
}

const Command* chosen_command(const CLI::App& app, const Program& program) {
  const auto found =
      std::find_if(program.commands.begin(), program.commands.end(),
                   [&](const Command& command) { return app.got_subcommand(std::string(command.name)); });
  return found != program.commands.end() ? &*found : nullptr;
}

Arguments given_arguments(const CLI::App& app, const Command& command) {
  Arguments arguments;
  for (const Option& option : command.options) {
    const std::string name(option.name.substr(0, option.name.find(',')));
    const CLI::Option& given = *app.get_subcommand(std::string(command.name))->get_option(name);
    if (!given.empty()) arguments.set(option, given.results());
  }
  return arguments;
}

void parse_and_run(CLI::App& app, const Program& program, int argc, const char* const* argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return print_line(version.what());
  } catch (const CLI::CallForHelp&) {
    return print(app.help());
  } catch (const CLI::ParseError& error) {
    if (chosen_command(app, program) != nullptr) throw UsageError(error.what());
    throw UsageError(argc > 1 ? fmt::format("{} is not a command", in_quotes(argv[1])) : "name a command");
  }
  const Command& command = *chosen_command(app, program);
  command.run(given_arguments(app, command));
}

}  // namespace

int run(const Program& program, int argc, const char* const* argv) {
  CLI::App app{std::string(program.summary), std::string(program.name)};
  declare(app, program);
  try {
    parse_and_run(app, program, argc, argv);
    flush_output();
    return kDone;
  } catch (const UsageError& error) {
    const Command* command = chosen_command(app, program);
    report(fmt::format("{} (see `{}{}{} --help`)", error.what(), program.name, command != nullptr ? " " : "",
                       command != nullptr ? command->name : ""));
    return kWrongUsage;
  } catch (const std::exception& failure) {
    report(failure.what());
    return kFailed;
  }
}

}  // namespace camrail::cli
