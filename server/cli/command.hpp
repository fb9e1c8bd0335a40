#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace camrail::cli {

/// A mistake in how a command was called: exit status 2. Any other exception gives 1.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option ("--count") or a positional argument ("RAIL").
struct Option {
  enum class Kind {
    kOptional,
    kRequired,
    /// Any number of values.
    kMany,
    /// No value.
    kSwitch,
  };

  std::string_view name;
  /// What the help calls an option's value.
  std::string_view value_name;
  std::string_view help;
  Kind kind = Kind::kOptional;
  /// An environment variable that stands in when the option is not given.
  std::string_view variable = {};
};

/// What a command was given. The typed readers give nothing for an absent option, and throw
/// `UsageError` at a bad value.
class Arguments {
 public:
  /// `place` says where in a file they came from, for refusals.
  void set(const Option& option, std::vector<std::string> values, const std::string& place = {});

  void unset(const Option& option) { values_.erase(option.name); }

  bool has(const Option& option) const { return values_.contains(option.name); }
  std::span<const std::string> all(const Option& option) const;
  std::optional<std::string> text(const Option& option) const;

  std::optional<std::uint64_t> integer(const Option& option, std::uint64_t least = 0,
                                       std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
  std::optional<std::int64_t> signed_integer(const Option& option, std::int64_t least,
                                             std::int64_t most) const;
  /// Finite.
  std::optional<double> number(const Option& option) const;

  // Lists, separated by commas.
  std::vector<std::string> words(const Option& option) const;
  std::vector<std::int64_t> integers(const Option& option) const;
  /// Finite.
  std::vector<double> numbers(const Option& option) const;

  /// How many of `options` were given.
  std::size_t count(std::initializer_list<Option> options) const;

  /// One of `words`; the first is the default.
  std::string_view choice(const Option& option, std::initializer_list<std::string_view> words) const;

  /// Throws `UsageError`: the value of `option`, which was given, must be `rule`.
  [[noreturn]] void refuse(const Option& option, std::string_view rule) const;

 private:
  std::map<std::string_view, std::vector<std::string>> values_;
  std::map<std::string_view, std::string> places_;
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::vector<Option> options;
  /// The end of the help: what else to know, and examples.
  std::string_view notes;
  void (*run)(const Arguments&);
  /// In place of `run`: one of these must follow the name.
  std::vector<Command> subcommands{};
};

struct Program {
  std::string_view name;
  std::string_view version;
  std::string_view summary;
  std::string_view notes;
  std::vector<Command> commands;
};

/// Runs the command that `argv` names, reports any failure, and returns the exit status.
int run(const Program& program, int argc, const char* const* argv);

}  // namespace camrail::cli
