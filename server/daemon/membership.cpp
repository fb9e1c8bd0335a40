#include "server/daemon/membership.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "server/store/sqlite_store.hpp"

namespace camrail {
namespace {

/// A door's address, as others name it.
std::string door_url(const char* scheme, const std::string& advertised, const std::string& address) {
  const std::size_t colon = address.rfind(':');
  const bool bare_v6 = advertised.find(':') != std::string::npos && !advertised.starts_with('[');
  const std::string host = bare_v6 ? "[" + advertised + "]" : advertised;
  return fmt::format("{}://{}{}", scheme, host.empty() ? address.substr(0, colon) : host,
                     address.substr(colon));
}

}  // namespace

void Membership::check(const DaemonOptions& options, bool listens_everywhere, const Tokens& tokens) {
  if (!options.cluster) return;
  if (listens_everywhere && options.cluster->advertise.empty())
    throw std::runtime_error(
        "with --listen on every address, --advertise must give the one by which others reach this node");
  if (tokens.control.empty() && Access(tokens).needs_token())
    throw std::runtime_error(
        "nodes show each other their first control token, so this one needs --control-token-file too");
}

Membership::Membership(const DaemonOptions& options, SqliteStore& database, const Tokens& tokens)
    : options_(options), database_(database) {
  if (!options.cluster) return;
  set_tokens(tokens);
  node_.emplace(database, *options.cluster, [this] {
    const std::lock_guard lock(token_mutex_);
    return token_;
  });
  database.sync_lazily();
}

Store& Membership::store() { return node_ ? node_->store() : database_; }

void Membership::set_tokens(const Tokens& tokens) {
  const std::lock_guard lock(token_mutex_);
  token_ = tokens.control.empty() ? "" : tokens.control.front();
}

Membership::Guard Membership::attach() {
  return {node(), [](Node* ended) { ended->detach(); }};
}

Membership::Guard Membership::join(Service& service, bool tls, const Node::Doors& listening) {
  Guard running(node(), [](Node* started) { started->stop(); });
  if (!running || !options_.cluster) return running;
  const std::string& host = options_.cluster->advertise;
  running->start(service,
                 {door_url(tls ? "tls" : "tcp", host, listening.tcp),
                  door_url(tls ? "grpcs" : "grpc", host, listening.grpc),
                  door_url(tls ? "https" : "http", host, listening.http)},
                 options_.house);
  return running;
}

std::jthread Membership::hand_over(std::function<void()> then) {
  if (!node_) {
    then();
    return {};
  }
  return std::jthread([&leaving = *node_, then = std::move(then)] {
    leaving.hand_over();
    then();
  });
}

}  // namespace camrail
