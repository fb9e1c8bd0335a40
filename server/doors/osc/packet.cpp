#include "server/doors/osc/packet.hpp"

#include <fmt/format.h>
#include <lo/lo.h>

#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <memory>

#include "camrail/wire/api_error.hpp"

namespace camrail::osc {
namespace {

using Message = std::unique_ptr<void, decltype(&lo_message_free)>;

constexpr std::string_view kBundleTag{"#bundle\0", 8};
/// The tag and a time.
constexpr std::size_t kBundleHeadBytes = 16;
/// The size of a length, and what everything is padded to.
constexpr std::size_t kWordBytes = 4;

[[noreturn]] void malformed(const std::string& cause) { throw ApiError(reason::kMalformedMessage, cause); }

bool is_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.begin(), text.end()) == text;
}

/// liblo unpacks bundles only inside a server of its own.
void gather(std::string_view packet, int depth, std::vector<std::string_view>& messages) {
  if (!packet.starts_with(kBundleTag)) {
    if (messages.size() == kMostMessages)
      throw ApiError(reason::kLimitExceeded, fmt::format("a datagram may hold {} messages", kMostMessages));
    return messages.push_back(packet);
  }
  if (depth == kDeepestBundle)
    throw ApiError(reason::kLimitExceeded, fmt::format("bundles may nest {} deep", kDeepestBundle));
  const auto take = [&packet](std::size_t count) {
    if (count > packet.size()) malformed("a bundle is cut short");
    return std::exchange(packet, packet.substr(count)).substr(0, count);
  };
  take(kBundleHeadBytes);
  while (!packet.empty()) {
    const auto* length = reinterpret_cast<const unsigned char*>(take(kWordBytes).data());
    gather(take(boost::endian::load_big_u32(length)), depth + 1, messages);
  }
}

/// What follows the address and its padding.
std::string_view after_address(std::string_view message) {
  const std::size_t start = (address_of(message).size() / kWordBytes + 1) * kWordBytes;
  if (start > message.size()) malformed("the message is cut short");
  return message.substr(start);
}

/// OSC 1.0 asks receivers to bear old senders, which leave out the type tags.
Argument untagged(std::string_view data) {
  using namespace std::string_view_literals;
  if (data.empty()) return {};
  if (data == "\0\0\0\0"sv) return 0.0;
  if (data == "\0\0\0\1"sv || data == "\x3f\x80\0\0"sv) return 1.0;
  malformed("the message has a value but no type tags to say what it is");
}

template <typename Number>
Number load(const void* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

/// The number that the operator typed: 0.1, not the 0.10000000149 that stood for it.
double as_typed(float number) {
  const std::string shortest = fmt::to_string(number);
  double typed = number;
  std::from_chars(shortest.data(), shortest.data() + shortest.size(), typed);
  return typed;
}

Argument to_argument(char type, const void* bytes) {
  switch (type) {
    case LO_INT32:
      return static_cast<double>(load<std::int32_t>(bytes));
    case LO_INT64:
      return static_cast<double>(load<std::int64_t>(bytes));
    case LO_FLOAT:
      return as_typed(load<float>(bytes));
    case LO_DOUBLE:
      return load<double>(bytes);
    case LO_TRUE:
      return 1.0;
    case LO_FALSE:
      return 0.0;
    case LO_STRING:
    case LO_SYMBOL:
      if (!is_utf8(static_cast<const char*>(bytes))) malformed("the argument is not UTF-8 text");
      return static_cast<const char*>(bytes);
    default:
      return {};
  }
}

}  // namespace

std::vector<std::string_view> unbundle(std::string_view datagram) {
  std::vector<std::string_view> messages;
  gather(datagram, 0, messages);
  return messages;
}

std::string_view address_of(std::string_view message) {
  if (!message.starts_with('/')) malformed("this is not OSC, which starts with \"/\" or \"#bundle\"");
  if (message.size() > kLongestMessageBytes) {
    throw ApiError(reason::kMessageTooLarge, fmt::format("a message has {} bytes; the limit is {}",
                                                         message.size(), kLongestMessageBytes));
  }
  const std::size_t end = message.find('\0');
  if (end == std::string_view::npos) malformed("this is plain text, or an OSC message that is cut short");
  if (!is_utf8(message.substr(0, end))) malformed("the address is not UTF-8 text");
  return message.substr(0, end);
}

std::vector<Argument> arguments_of(std::string_view message) {
  const std::string_view rest = after_address(message);
  if (!rest.starts_with(',')) return {untagged(rest)};
  // Checked before liblo sees them: it reads past the end of a blob that is cut short.
  const std::string_view types = rest.substr(0, rest.find('\0')).substr(1);
  if (types.size() > 1 && types.find_first_not_of("ihfdTF") != std::string_view::npos) {
    throw ApiError(
        reason::kInvalidField,
        fmt::format("there are {} arguments; only numbers may come several at a time", types.size()));
  }
  if (types.find_first_not_of("ihfdTFsSNI") != std::string_view::npos)
    throw ApiError(reason::kInvalidField, "the argument is neither a number nor a string");

  std::string bytes(message);
  const Message decoded(lo_message_deserialise(bytes.data(), bytes.size(), nullptr), lo_message_free);
  if (!decoded) malformed("the message's length or padding does not fit its type tags");
  std::vector<Argument> arguments(std::max<std::size_t>(types.size(), 1));
  for (std::size_t i = 0; i < types.size(); ++i)
    arguments[i] = to_argument(types[i], lo_message_get_argv(decoded.get())[i]);
  return arguments;
}

std::string encode(const std::string& address, const std::vector<Value>& values) {
  const Message message(lo_message_new(), lo_message_free);
  for (const Value& value : values) {
    if (const auto* whole = std::get_if<std::int32_t>(&value)) lo_message_add_int32(message.get(), *whole);
    if (const auto* real = std::get_if<float>(&value)) lo_message_add_float(message.get(), *real);
    if (const auto* text = std::get_if<std::string>(&value))
      lo_message_add_string(message.get(), text->c_str());
  }
  std::string bytes(lo_message_length(message.get(), address.c_str()), '\0');
  lo_message_serialise(message.get(), address.c_str(), bytes.data(), nullptr);
  return bytes;
}

}  // namespace camrail::osc
