#include "camrail/cli/options.hpp"

#include "camrail/wire/json_words.hpp"
#include "camrail/wire/names.hpp"

namespace camrail::cli {

Client connect(const Arguments& arguments) {
  try {
    return Client(arguments.text(kServer).value_or(std::string(kDefaultAddress)));
  } catch (const ApiError& failure) {
    if (failure.is(reason::kInvalidField)) throw UsageError(failure.what());
    throw;
  }
}

std::string rail_name(const Arguments& arguments, const Option& option) {
  std::string name = *arguments.text(option);
  check_name(name, "the name");
  return name;
}

v1::Space space(const Arguments& arguments) {
  if (!arguments.has(kSpace)) return v1::SPACE_UNSPECIFIED;
  const auto* value = find_enum_value(*v1::Space_descriptor(), *arguments.text(kSpace));
  if (value == nullptr) arguments.refuse(kSpace, "one of " + list_enum_words(*v1::Space_descriptor()));
  return static_cast<v1::Space>(value->number());
}

std::optional<FrameRate> frame_rate(const Arguments& arguments, const Option& option) {
  if (!arguments.has(option)) return std::nullopt;
  const auto rate = FrameRate::parse(*arguments.text(option));
  if (!rate) arguments.refuse(option, "a frame rate such as 24, 29.97 or 30000/1001");
  return rate;
}

}  // namespace camrail::cli
