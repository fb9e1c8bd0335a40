#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <string_view>

#include "server/memory/account.hpp"

namespace camrail {

/// One encoded request that has come whole, and is charged for.
class Incoming {
 public:
  virtual ~Incoming() = default;
  virtual std::size_t size() const noexcept = 0;
  /// It may have to copy them.
  virtual std::string_view bytes() = 0;
};

using IncomingPtr = std::shared_ptr<Incoming>;

/// Gathers a request as it comes. Each part is charged before it is read, and no part is copied or cleared,
/// so a large one never holds up its door's thread. Growing throws `ApiError` at the limit on memory.
class MessageBuffer final : public Incoming {
 public:
  explicit MessageBuffer(Charge charge) noexcept : charge_(std::move(charge)) {}

  std::size_t size() const noexcept override { return size_; }
  std::string_view bytes() override { return {data_.get(), size_}; }

  /// Room for that many more.
  std::span<char> room(std::size_t count);
  void filled(std::size_t count) noexcept { size_ += count; }
  void append(std::string_view part);
  void clear() noexcept { size_ = 0; }

 private:
  Charge charge_;
  std::unique_ptr<char, decltype(&std::free)> data_{nullptr, std::free};
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace camrail
