#include "server/cli/config_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <set>

#include "camrail/wire/api_error.hpp"
#include "camrail/wire/small_file.hpp"
#include "server/cli/output.hpp"

namespace camrail::cli {
namespace {

/// "tcp-port" for "--tcp-port" or "TCP_PORT", and "files" for the positional "FILE".
std::string key_of(std::string_view name) {
  if (name == "FILE") return "files";
  std::string key = boost::to_lower_copy(std::string(name.substr(name.starts_with("--") ? 2 : 0)));
  std::ranges::replace(key, '_', '-');
  return key;
}

bool names_path(const Option& option) {
  return option.name == "FILE" || option.value_name == "FILE" || option.value_name == "DIR";
}

class ConfigReader {
 public:
  ConfigReader(std::filesystem::path path, std::span<const Option> options)
      : path_(std::move(path)), options_(options) {}

  void read(Arguments& arguments) {
    for (const auto& [key, node] : parse()) {
      place_ = fmt::format("{}, line {}", in_quotes(path_.string()), key.source().begin.line);
      if (node.is_table()) refuse("settings stand at the top of the file, under no [section]");
      const Option& option = option_for(key.str());
      std::vector<std::string> values = values_of(option, node);
      if (!arguments.has(option) && !values.empty()) arguments.set(option, std::move(values), place_);
    }
  }

 private:
  toml::table parse() {
    try {
      return toml::parse(read_small_file(path_));
    } catch (const toml::parse_error& error) {
      place_ = fmt::format("{}, line {}", in_quotes(path_.string()), error.source().begin.line);
      refuse(fmt::format(R"({}; a line looks like listen = "127.0.0.1" or tcp-port = 7450)",
                         printable(error.description())));
    }
  }

  const Option& option_for(std::string_view written) {
    const std::string key = key_of(written);
    const auto found =
        std::ranges::find(options_, key, [](const Option& option) { return key_of(option.name); });
    if (found == options_.end() || found->name == kConfig.name)
      refuse(in_quotes(written) + " is not a setting");
    if (!seen_.insert(key).second) refuse(key + " is set twice");
    return *found;
  }

  /// None for a switch that is off, and for an empty list.
  std::vector<std::string> values_of(const Option& option, const toml::node& node) const {
    std::vector<std::string> values;
    if (option.kind == Option::Kind::kSwitch) {
      if (!node.is_boolean()) refuse(key_of(option.name) + " must be true or false, without quotes");
      if (node.as_boolean()->get()) values.emplace_back("true");
      return values;
    }
    if (!node.is_array()) return {text_of(option, node)};
    for (const toml::node& entry : *node.as_array()) values.push_back(text_of(option, entry));
    if (option.kind == Option::Kind::kMany || values.empty()) return values;
    return {fmt::format("{}", fmt::join(values, ","))};
  }

  std::string text_of(const Option& option, const toml::node& node) const {
    if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
    if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
    if (!node.is_string()) refuse(key_of(option.name) + " must be a number, or text in quotes");
    const std::string& text = node.as_string()->get();
    return names_path(option) && !text.empty() ? (path_.parent_path() / text).string() : text;
  }

  [[noreturn]] void refuse(const std::string& cause) const { throw UsageError(place_ + ": " + cause); }

  std::filesystem::path path_;
  std::span<const Option> options_;
  std::string place_;
  std::set<std::string> seen_;
};

}  // namespace

void read_config_file(std::span<const Option> options, Arguments& arguments) {
  if (const auto path = arguments.text(kConfig)) ConfigReader(*path, options).read(arguments);
}

}  // namespace camrail::cli
