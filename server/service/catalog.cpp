#include "camrail/service/catalog.hpp"

#include <fmt/format.h>

#include <utility>

#include "camrail/wire/api_error.hpp"

namespace camrail {

RailPtr Catalog::find(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  const auto found = rails_.find(name);
  return found == rails_.end() ? nullptr : found->second;
}

RailPtr Catalog::require(std::string_view name, std::uint64_t revision) const {
  RailPtr rail = find(name);
  if (!rail) throw ApiError(reason::kRailNotFound, fmt::format("there is no rail named {}", in_quotes(name)));
  if (revision != 0 && revision != rail->revision()) {
    throw ApiError(reason::kRevisionNotFound,
                   fmt::format("revision {} of {} is not kept; the latest is {}", revision, in_quotes(name),
                               rail->revision()),
                   "revision");
  }
  return rail;
}

std::vector<RailPtr> Catalog::after(std::string_view name, std::size_t count) const {
  std::vector<RailPtr> rails;
  const std::lock_guard lock(mutex_);
  for (auto next = rails_.upper_bound(name); next != rails_.end() && rails.size() < count; ++next) {
    rails.push_back(next->second);
  }
  return rails;
}

std::size_t Catalog::size() const {
  const std::lock_guard lock(mutex_);
  return rails_.size();
}

std::size_t Catalog::memory_bytes() const {
  const std::lock_guard lock(mutex_);
  return memory_bytes_;
}

void Catalog::publish(const std::string& name, RailPtr rail) {
  RailPtr old;  // Freed after the lock, as a large rail takes milliseconds.
  const std::lock_guard lock(mutex_);
  if (auto node = rails_.extract(name)) {
    old = std::move(node.mapped());
    memory_bytes_ -= old->memory_bytes;
  }
  if (!rail) return;
  memory_bytes_ += rail->memory_bytes;
  rails_.emplace(name, std::move(rail));
}

}  // namespace camrail
