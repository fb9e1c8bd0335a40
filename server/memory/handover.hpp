#pragma once

#include <atomic>
#include <memory>
#include <utility>
#include <vector>

namespace camrail {

/// Values on their way from any threads to another. It has no lock, so none of them can make another wait.
template <typename Value>
class Handover {
 public:
  Handover() = default;
  Handover(const Handover&) = delete;
  ~Handover() { take(); }

  void add(Value value) {
    auto* node = new Node{std::move(value), newest_.load()};
    while (!newest_.compare_exchange_weak(node->earlier, node)) continue;
  }

  bool empty() const noexcept { return newest_.load(std::memory_order_relaxed) == nullptr; }

  /// Oldest first.
  std::vector<Value> take() {
    std::vector<Value> values;
    for (std::unique_ptr<Node> node(newest_.exchange(nullptr)); node; node.reset(node->earlier)) {
      values.push_back(std::move(node->value));
    }
    return {std::make_move_iterator(values.rbegin()), std::make_move_iterator(values.rend())};
  }

 private:
  struct Node {
    Value value;
    Node* earlier;
  };

  std::atomic<Node*> newest_ = nullptr;
};

}  // namespace camrail
