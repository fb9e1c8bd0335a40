#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// OSC 1.0's bytes. Nothing here knows what an address means.

namespace camrail::osc {

inline constexpr int kDeepestBundle = 8;
inline constexpr std::size_t kMostMessages = 256;
inline constexpr std::size_t kLongestMessageBytes = 1024;

/// The encoded messages of a datagram, in order, whatever their bundles' time tags say.
/// Throws `ApiError` at a broken bundle, or past the limits on depth and count.
std::vector<std::string_view> unbundle(std::string_view datagram);

/// The address of an encoded message: UTF-8 that starts with "/". Throws `ApiError` if it has none.
std::string_view address_of(std::string_view message);

/// Any number, with true as 1 and false as 0; UTF-8 text; or nothing, which nil and impulse also stand for.
using Argument = std::variant<std::monostate, double, std::string>;

/// One such argument, or several numbers; never empty. Throws `ApiError` unless the message is well formed.
/// One with no type tags may have no data, or a 0 or a 1, which are the same whatever type was meant.
std::vector<Argument> arguments_of(std::string_view message);

/// What we send: `i`, `f` and `s`, the types that every receiver knows.
using Value = std::variant<std::int32_t, float, std::string>;

std::string encode(const std::string& address, const std::vector<Value>& values);

}  // namespace camrail::osc
