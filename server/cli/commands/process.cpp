#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "camrail/document/json_words.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/time/timecode.hpp"
#include "camrail/wire/json.hpp"
#include "camrail/wire/processing.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/open_rail.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/staged_file.hpp"
#include "server/cli/tables.hpp"

namespace camrail::cli {
namespace {

constexpr Option kDespike{"--despike", "", "Drop a tracker's lone outliers", Option::Kind::kSwitch};
constexpr Option kSmooth{"--smooth", "SECONDS", "Remove motion of a shorter period, with no lag"};
constexpr Option kTrim{"--trim", "IN,OUT", "Keep this range, in seconds or timecode"};
constexpr Option kFps{"--fps", "RATE", "The rate of those timecodes; default 24"};
constexpr Option kSpeed{"--speed", "FACTOR", "Retime evenly: 2 is twice as fast"};
constexpr Option kDuration{"--duration", "SECONDS", "Retime evenly, to last this long"};
constexpr Option kFitLimits{"--fit-limits", "", "Slow it only where its limits need, from rest to rest",
                            Option::Kind::kSwitch};
constexpr Option kOutput{"-o,--output", "FILE", "The rail file to write; default: standard output"};
constexpr Option kName{"--name", "NAME", "Store the result in the daemon under this name"};

double trim_time_s(const std::string& word, const Arguments& arguments) {
  if (word.find_first_of(":;") == std::string::npos) {
    Arguments one;
    one.set(kTrim, {word});
    return *one.number(kTrim);
  }
  const FrameRate rate = frame_rate(arguments, kFps).value_or(*FrameRate::from_ratio(24, 1));
  try {
    const Timecode labels = arguments.has(kStartTimecode)
                                ? Timecode(rate, timecode_text(arguments, kStartTimecode))
                                : Timecode(rate);
    return rate.time_s(labels.frame(word));
  } catch (const std::invalid_argument& failure) {
    throw UsageError(
        fmt::format("--trim: the timecode {}; check --fps and --start-timecode", failure.what()));
  }
}

v1::ProcessSteps read_steps(const Arguments& arguments) {
  if (arguments.count({kDespike, kSmooth, kTrim, kSpeed, kDuration, kFitLimits, kSimplify}) == 0)
    throw UsageError(
        "give a step: --despike, --smooth, --trim, --speed, --duration, --fit-limits or --simplify");
  if (arguments.count({kSpeed, kDuration}) > 1) throw UsageError("give only one of --speed and --duration");
  v1::ProcessSteps steps;
  steps.set_despike(arguments.has(kDespike));
  if (const auto period_s = arguments.number(kSmooth)) steps.set_smooth_s(*period_s);
  if (arguments.has(kTrim)) {
    const std::vector<std::string> ends = arguments.words(kTrim);
    if (ends.size() != 2) arguments.refuse(kTrim, "two times, such as 1.5,8");
    steps.set_in_s(trim_time_s(ends[0], arguments));
    steps.set_out_s(trim_time_s(ends[1], arguments));
  }
  if (const auto speed = arguments.number(kSpeed)) steps.set_speed(*speed);
  if (const auto duration_s = arguments.number(kDuration)) steps.set_duration_s(*duration_s);
  steps.set_fit_limits(arguments.has(kFitLimits));
  ImportOptions tolerances;
  read_simplify(arguments, tolerances);
  if (tolerances.simplify_m) {
    steps.set_simplify_m(*tolerances.simplify_m);
    steps.set_simplify_deg(tolerances.simplify_deg);
  }
  return steps;
}

v1::Rail read_source(Arguments arguments) {
  // Here it is the last step, and not part of reading.
  arguments.unset(kSimplify);
  arguments.unset(kSimplifyDeg);
  if (const std::string path = *arguments.text(kRail); names_a_file(path, arguments.has(kServer))) {
    revision_of(arguments, /*of_file=*/true);
    return read_rail(path, arguments);
  }
  refuse_file_options(arguments);
  return connect(arguments).get(rail_name(arguments, kRail), revision_of(arguments)).rail();
}

/// A refusal of a step names its flag.
v1::Rail run_steps(const v1::Rail& rail, const v1::ProcessSteps& steps, v1::ProcessRailResponse& done) try {
  return process_rail(rail, steps, {}, done);
} catch (const InvalidInput& failure) {
  constexpr std::array<std::pair<std::string_view, Option>, 6> kFlags{{{"steps.smooth_s", kSmooth},
                                                                       {"steps.trim", kTrim},
                                                                       {"steps.speed", kSpeed},
                                                                       {"steps.duration_s", kDuration},
                                                                       {"steps.simplify_m", kSimplify},
                                                                       {"steps.simplify_deg", kSimplifyDeg}}};
  for (const auto& [field, flag] : kFlags) {
    if (failure.field() == field) throw UsageError(std::string(flag.name) + (failure.what() + field.size()));
  }
  throw;
}

void process(const Arguments& arguments) {
  const v1::ProcessSteps steps = read_steps(arguments);
  const std::string source = *arguments.text(kRail);
  const std::optional<std::string> output = arguments.text(kOutput);
  if (std::error_code absent; output && std::filesystem::equivalent(source, *output, absent))
    throw UsageError("the output is the file to process; give it another name");
  if (arguments.has(kExpectedRevision) && !arguments.has(kName))
    throw UsageError("--expected-revision needs --name");
  const std::string name = arguments.has(kName) ? rail_name(arguments, kName) : "processed";
  std::optional<Client> client = arguments.has(kName) ? std::optional(connect(arguments)) : std::nullopt;

  v1::ProcessRailResponse done;
  v1::Rail rail = run_steps(read_source(arguments), steps, done);
  for (const v1::StepReport& step : done.steps()) {
    report(fmt::format("{}: moved the camera by up to {:.4f} m and {:.3f} deg; {} points, {:.3f} s",
                       enum_word(schema::StepKind::kWords, step.step()), step.moved_m(), step.turned_deg(),
                       step.point_count(), step.duration_s()));
  }
  // With no name, putting the file cannot replace the original by surprise.
  if (output) {
    StagedFile file(*output);
    file.stream() << write_json(rail, JsonStyle::kIndented) << '\n';
    file.commit();
  } else if (!client) {
    print_line(write_json(rail, JsonStyle::kIndented));
  }
  if (!client) return;
  rail.set_name(name);
  const v1::RailInfo info = client->put(std::move(rail), arguments.integer(kExpectedRevision));
  for (const v1::Warning& warning : info.warnings()) report("warning: " + warning.message());
  print_line(summary(info));
}

}  // namespace

Command process_command() {
  return {
      "process",
      "Clean a take or retime a move: despike, smooth, trim, change its speed, fit its limits, simplify",
      {kRail, kDespike, kSmooth, kTrim, kFps, kStartTimecode, kSpeed, kDuration, kFitLimits, kOutput, kName,
       kExpectedRevision, kRevision, kServer},
      R"(The steps run in that order, with --simplify last. How far each moved the camera goes to standard error.

Examples:
  camrail process take.csv --despike --smooth 0.5 --simplify 0.002 -o clean.json
  camrail process take7 --trim 01:00:02:00,01:00:09:12 --start-timecode 01:00:00:00 --name keeper
  camrail process crane.json --fit-limits -o slowed.json)",
      process};
}

}  // namespace camrail::cli
