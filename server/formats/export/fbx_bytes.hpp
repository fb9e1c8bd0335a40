#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace camrail {

/// Builds a binary file of FBX 7.4.
class FbxBytes {
 public:
  static constexpr std::int32_t kVersion = 7400;

  FbxBytes();

  /// A record of 32- and 64-bit integers, doubles, strings and vectors of numbers.
  template <typename... Values>
  void leaf(std::string_view name, const Values&... values) {
    close(open(name, values...));
  }

  /// The same with the records that `fill` adds within it.
  template <typename... Values>
  void block(std::string_view name, const std::function<void()>& fill, const Values&... values) {
    const std::size_t start = open(name, values...);
    fill();
    end_children();
    close(start);
  }

  /// The two records that must follow the header's, as the footer is checked against them.
  void identify();

  /// The whole file.
  std::string finish() &&;

 private:
  static_assert(std::endian::native == std::endian::little, "FBX's numbers are copied as they lie in memory");

  template <typename... Values>
  std::size_t open(std::string_view name, const Values&... values) {
    const std::size_t start = bytes_.size();
    for (const std::size_t field : {std::size_t{0}, sizeof...(values), std::size_t{0}})
      raw(static_cast<std::uint32_t>(field));
    bytes_.append(1, static_cast<char>(name.size())).append(name);
    const std::size_t values_start = bytes_.size();
    (add(values), ...);
    patch(start + 2 * sizeof(std::uint32_t), bytes_.size() - values_start);
    return start;
  }

  template <typename Number>
  void raw(Number number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }

  template <typename Number>
  void add(const std::vector<Number>& numbers) {
    bytes_ += std::is_floating_point_v<Number> ? 'f' : (sizeof(Number) == sizeof(std::int64_t) ? 'l' : 'i');
    const std::size_t size = numbers.size() * sizeof(Number);
    // The count, no compression, and the bytes.
    for (const std::size_t field : {numbers.size(), std::size_t{0}, size})
      raw(static_cast<std::uint32_t>(field));
    bytes_.append(reinterpret_cast<const char*>(numbers.data()), size);
  }

  void add(std::int32_t number);
  void add(std::int64_t number);
  void add(double number);
  void add(std::string_view text);
  void patch(std::size_t at, std::size_t value);
  void close(std::size_t start) { patch(start, bytes_.size()); }
  void end_children();

  std::string bytes_;
};

}  // namespace camrail
