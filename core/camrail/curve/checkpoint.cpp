#include "camrail/curve/checkpoint.hpp"

#include <utility>

namespace camrail {
namespace {

thread_local Supervisor* innermost = nullptr;

}  // namespace

Supervisor::Supervisor() noexcept : outer_(std::exchange(innermost, this)) {}
Supervisor::~Supervisor() { innermost = outer_; }
Supervisor* Supervisor::current() noexcept { return innermost; }

void checkpoint(std::size_t more_bytes) {
  if (innermost == nullptr) return;
  innermost->declared_bytes_ += more_bytes;
  innermost->check();
}

Unsupervised::Unsupervised() noexcept : outer_(std::exchange(innermost, nullptr)) {}
Unsupervised::~Unsupervised() { innermost = outer_; }

Scratch::Scratch() noexcept : before_bytes_(innermost != nullptr ? innermost->declared_bytes_ : 0) {}

Scratch::~Scratch() {
  if (innermost != nullptr) innermost->declared_bytes_ = before_bytes_;
}

}  // namespace camrail
