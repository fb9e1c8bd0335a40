#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "camrail/wire/baked_rail.hpp"

namespace camrail {

using RailPtr = std::shared_ptr<const BakedRail>;

/// The latest revision of every rail. Any thread may read it; whoever holds a rail keeps that revision.
class Catalog {
 public:
  /// Null if there is none.
  RailPtr find(std::string_view name) const;

  /// The latest, which must be `revision` unless that is 0. Throws `ApiError` otherwise.
  RailPtr require(std::string_view name, std::uint64_t revision = 0) const;

  /// Up to `count` rails whose names sort after `name`.
  std::vector<RailPtr> after(std::string_view name, std::size_t count) const;

  std::size_t size() const;
  std::size_t memory_bytes() const;

  /// Replaces the rail of that name; null removes it.
  void publish(const std::string& name, RailPtr rail);

 private:
  mutable std::mutex mutex_;
  std::map<std::string, RailPtr, std::less<>> rails_;
  std::size_t memory_bytes_ = 0;
};

}  // namespace camrail
