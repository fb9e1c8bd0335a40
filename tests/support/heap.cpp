#include "tests/support/heap.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

camrail::test::Heap& camrail::test::heap() noexcept {
  static thread_local Heap counts;
  return counts;
}

void* operator new(std::size_t size, const std::nothrow_t& /*unused*/) noexcept {
  void* memory = std::malloc(size == 0 ? 1 : size);
  camrail::test::Heap& heap = camrail::test::heap();
  ++heap.allocations;
  heap.bytes += static_cast<std::int64_t>(::malloc_usable_size(memory));
  heap.peak_bytes = std::max(heap.peak_bytes, heap.bytes - heap.allowed());
  return memory;
}

void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  camrail::test::heap().bytes -= static_cast<std::int64_t>(::malloc_usable_size(memory));
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
