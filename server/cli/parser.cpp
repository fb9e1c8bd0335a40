// The only file that includes CLI11, which is slow to compile.

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <utility>

#include "camrail/wire/api_error.hpp"
#include "server/cli/command.hpp"
#include "server/cli/config_file.hpp"
#include "server/cli/output.hpp"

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

void declare(CLI::App& app, const std::vector<Command>& commands) {
  app.require_subcommand(commands.empty() ? 0 : 1, 1);
  for (const Command& command : commands) {
    CLI::App& sub = *app.add_subcommand(std::string(command.name), std::string(command.summary));
    sub.group("Commands")->footer(std::string(command.notes));
    for (const Option& option : command.options) declare(sub, option);
    declare(sub, command.subcommands);
  }
}

void declare(CLI::App& app, const Program& program) {
  constexpr std::size_t kHelpColumn = 30;
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version", fmt::format("{} {}", program.name, program.version));
  app.footer(std::string(program.notes));
  declare(app, program.commands);
}

/// The innermost command that was named.
struct Chosen {
  const CLI::App* app = nullptr;
  /// Null if none was.
  const Command* command = nullptr;
  /// The program's name, and then each command's.
  std::vector<std::string_view> words;
};

Chosen chosen_command(const CLI::App& app, const Program& program) {
  Chosen chosen{&app, nullptr, {program.name}};
  while (!chosen.app->get_subcommands().empty()) {
    const auto& commands = chosen.command != nullptr ? chosen.command->subcommands : program.commands;
    chosen.app = chosen.app->get_subcommands().front();
    chosen.command = &*std::ranges::find(commands, chosen.app->get_name(), &Command::name);
    chosen.words.push_back(chosen.command->name);
  }
  return chosen;
}

Arguments given_arguments(const Chosen& chosen) {
  Arguments arguments;
  for (const Option& option : chosen.command->options) {
    const CLI::Option& given =
        *chosen.app->get_option(std::string(option.name.substr(0, option.name.find(','))));
    if (!given.empty()) arguments.set(option, given.results());
  }
  read_config_file(chosen.command->options, arguments);
  return arguments;
}

/// The option that was given for a field of the schema: it has the field's last name, perhaps less its unit.
const Option* flag_for(const std::string& field, const Command& command, const Arguments& arguments) {
  std::string name = "--" + field.substr(field.rfind('.') + 1);
  std::ranges::replace(name, '_', '-');
  if (name == "--frame-rate") name = "--fps";
  if (name == "--pinned-revision") name = "--pin-revision";
  for (const std::string& spelling : {name, name.substr(0, name.rfind('-'))}) {
    const auto found = std::ranges::find(command.options, spelling, &Option::name);
    if (found != command.options.end() && arguments.has(*found)) return &*found;
  }
  return nullptr;
}

void parse_and_run(CLI::App& app, const Program& program, int argc, const char* const* argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return print_line(version.what());
  } catch (const CLI::CallForHelp&) {
    return print(app.help());
  } catch (const CLI::ParseError& error) {
    const Chosen chosen = chosen_command(app, program);
    if (chosen.command != nullptr && chosen.command->run != nullptr) throw UsageError(error.what());
    const std::size_t next = chosen.words.size();
    throw UsageError(std::cmp_less(next, argc) ? fmt::format("{} is not a command", in_quotes(argv[next]))
                                               : "name a command");
  }
  const Chosen chosen = chosen_command(app, program);
  const Arguments arguments = given_arguments(chosen);
  try {
    chosen.command->run(arguments);
  } catch (const std::exception& failure) {
    const v1::Error error = to_error(failure);
    const Option* flag = flag_for(error.field(), *chosen.command, arguments);
    if (flag == nullptr || !error.message().starts_with(error.field())) throw;
    throw std::runtime_error(std::string(flag->name).append(error.message().substr(error.field().size())));
  }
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
    report(fmt::format("{} (see `{} --help`)", error.what(),
                       fmt::join(chosen_command(app, program).words, " ")));
    return kWrongUsage;
  } catch (const std::exception& failure) {
    report(failure.what());
    return kFailed;
  }
}

}  // namespace camrail::cli
