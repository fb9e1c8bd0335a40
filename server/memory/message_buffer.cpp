#include "server/memory/message_buffer.hpp"

#include <algorithm>
#include <new>

namespace camrail {

std::span<char> MessageBuffer::room(std::size_t count) {
  if (size_ + count > capacity_) {
    const std::size_t capacity = std::max(size_ + count, capacity_ + capacity_ / 8);
    charge_.resize(capacity);
    // The C library moves a large block by remapping its pages.
    char* const old = data_.release();
    char* const moved = static_cast<char*>(std::realloc(old, capacity));
    data_.reset(moved != nullptr ? moved : old);
    if (moved == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
  }
  return {data_.get() + size_, count};
}

void MessageBuffer::append(std::string_view part) {
  std::ranges::copy(part, room(part.size()).begin());
  filled(part.size());
}

}  // namespace camrail
