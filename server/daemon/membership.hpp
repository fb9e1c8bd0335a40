#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "server/cluster/node.hpp"
#include "server/daemon/daemon.hpp"

namespace camrail {

/// A daemon's part in a cluster, from its start to its end. A lone daemon's does nothing.
class Membership {
 public:
  /// Throws if other nodes could not link to this one.
  static void check(const DaemonOptions& options, bool listens_everywhere, const Tokens& tokens);

  /// `options` and `database` must outlive it.
  Membership(const DaemonOptions& options, SqliteStore& database, const Tokens& tokens);

  /// For the service.
  Store& store();

  /// It shows other nodes the first control token. Any thread.
  void set_tokens(const Tokens& tokens);

  using Guard = std::unique_ptr<Node, void (*)(Node*)>;
  /// Hold it from just after the service is made, so that the node lets go before that is destroyed.
  Guard attach();
  /// Hold it from just after the doors are made. `listening` has each one's HOST:PORT.
  Guard join(Service& service, bool tls, const Node::Doors& listening);

  /// Calls `then` once another node has taken over. Frames and beats go on meanwhile.
  std::jthread hand_over(std::function<void()> then);

 private:
  Node* node() { return node_ ? &*node_ : nullptr; }

  const DaemonOptions& options_;
  SqliteStore& database_;
  std::mutex token_mutex_;
  std::string token_;
  std::optional<Node> node_;
};

}  // namespace camrail
