#include "server/cli/options.hpp"

#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "camrail/document/json_words.hpp"
#include "camrail/document/names.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/tokens.hpp"

namespace camrail::cli {
namespace {

constexpr Option kTokenFile{"--token-file", "FILE",
                            "Holds the daemon's token; default: the variable CAMRAIL_TOKEN"};
constexpr Option kCaFile{"--ca-file", "FILE", "The certificates to trust, as PEM; default: the system's",
                         Option::Kind::kOptional, "CAMRAIL_CA_FILE"};

std::string client_name() {
  // With the user's, this fits the limit on a client's name.
  std::array<char, 65> host{};
  ::gethostname(host.data(), host.size() - 1);
  const passwd* account = ::getpwuid(::geteuid());
  const std::string user = account != nullptr ? account->pw_name : std::to_string(::geteuid());
  return fmt::format("camrail {}@{}", name_from_stem(user.substr(0, 32)), name_from_stem(host.data()));
}

template <typename Read>
bool succeeds(Read read, Reason absent) {
  try {
    read();
    return true;
  } catch (const ApiError& failure) {
    if (failure.is(absent)) return false;
    throw;
  }
}

}  // namespace

void add_credential_options(std::vector<Command>& commands) {
  for (Command& command : commands) {
    add_credential_options(command.subcommands);
    if (std::ranges::count(command.options, kServer.name, &Option::name) == 0) continue;
    command.options.insert(command.options.end(), {kTokenFile, kCaFile});
  }
}

Credentials credentials(const Arguments& arguments) {
  const std::vector<std::string> tokens = read_tokens(arguments, kTokenFile, "CAMRAIL_TOKEN");
  return {tokens.empty() ? "" : tokens.front(), arguments.text(kCaFile).value_or("")};
}

Client connect(const Arguments& arguments) {
  ClientOptions options;
  options.name = client_name();
  options.credentials = credentials(arguments);
  try {
    return Client(arguments.text(kServer).value_or(std::string(kDefaultAddress)), std::move(options));
  } catch (const ApiError& failure) {
    if (failure.is(reason::kInvalidField)) throw UsageError(failure.what());
    if (failure.is(reason::kTokenRequired)) {
      throw ApiError(reason::kTokenRequired,
                     "the daemon needs a token: set CAMRAIL_TOKEN, or give --token-file");
    }
    throw;
  }
}

NameKind kind_of(Client& client, const std::string& name) {
  if (succeeds([&] { client.info(name); }, reason::kRailNotFound)) return NameKind::kRailName;
  if (succeeds([&] { client.get_sequence(name); }, reason::kSequenceNotFound)) return NameKind::kSequenceName;
  client.get_playback(name);
  return NameKind::kPlaybackName;
}

bool is_sequence(Client& client, const std::string& name) {
  const NameKind kind = kind_of(client, name);
  if (kind != NameKind::kPlaybackName) return kind == NameKind::kSequenceName;
  throw std::runtime_error(fmt::format("{} is a playback; name its source, {}", in_quotes(name),
                                       in_quotes(client.get_playback(name).source())));
}

bool wants_json(const Arguments& arguments) {
  return arguments.choice(kTextOrJson, {"text", "json"}) == "json";
}

std::string rail_name(const Arguments& arguments, const Option& option) {
  std::string name = *arguments.text(option);
  check_name(name, "the name");
  return name;
}

std::string utf8_text(const Arguments& arguments, const Option& option) {
  std::string text = *arguments.text(option);
  if (json_string(text).find("\uFFFD") != std::string::npos) arguments.refuse(option, "UTF-8 text");
  return text;
}

std::optional<Vec3> three_numbers(const Arguments& arguments, const Option& option) {
  if (!arguments.has(option)) return std::nullopt;
  const std::vector<double> numbers = arguments.numbers(option);
  if (numbers.size() != 3) arguments.refuse(option, "three numbers, as X,Y,Z");
  return Vec3(numbers[0], numbers[1], numbers[2]);
}

v1::Space space(const Arguments& arguments, const Option& option) {
  if (!arguments.has(option)) return v1::SPACE_UNSPECIFIED;
  const auto* value = find_enum_value(schema::Space::kWords, *arguments.text(option));
  if (value == nullptr) arguments.refuse(option, "one of " + list_enum_words(schema::Space::kWords));
  return static_cast<v1::Space>(value->number);
}

std::optional<FrameRate> frame_rate(const Arguments& arguments, const Option& option) {
  if (!arguments.has(option)) return std::nullopt;
  const auto rate = FrameRate::parse(*arguments.text(option));
  if (!rate) arguments.refuse(option, "a frame rate such as 24, 29.97 or 30000/1001");
  return rate;
}

std::optional<v1::FrameRate> grid_rate(const Arguments& arguments, const Option& option) {
  const std::optional<FrameRate> rate = frame_rate(arguments, option);
  if (!rate) return std::nullopt;
  if (!fits_grid(*rate)) arguments.refuse(option, "from 1 to 1000");
  return to_message(*rate);
}

bool fits_grid(FrameRate rate) {
  constexpr std::int64_t kFastest = 1000;
  return rate.numerator() >= rate.denominator() && rate.numerator() <= kFastest * rate.denominator();
}

std::string timecode_text(const Arguments& arguments, const Option& option) {
  std::string text = arguments.text(option).value_or("");
  if (text.find_first_not_of("0123456789:;., ") != std::string::npos || text.empty()) {
    arguments.refuse(option, "timecode, such as 01:00:00:00");
  }
  return text;
}

}  // namespace camrail::cli
