#pragma once

#include <map>
#include <mutex>
#include <string>

#include "server/live/output_sender.hpp"
#include "server/live/playbacks.hpp"

namespace camrail {

/// The daemon's outputs: their requests, and keeping the store and the playbacks in step with them.
class Outputs {
 public:
  /// Starts the outputs of `store` again.
  Outputs(Store& store, Playbacks& playbacks, WorkerPool& store_thread, const Limits& limits,
          OpenOutput open);

  /// On a worker. False if it is not one of these. If it throws, `reply` is unused.
  bool take(const v1::ClientMessage& request, const Reply& reply);

  /// Any thread that may spend milliseconds.
  void list(google::protobuf::RepeatedPtrField<v1::OutputStatus>& statuses) const;

 private:
  struct Running {
    v1::Output settings;
    View view;
    OutputSenderPtr sender;
  };

  Running open(v1::Output settings) const;
  v1::OutputStatus status_of(const Running& output) const;

  // On the store's thread.
  v1::OutputStatus add(Running output);
  void remove(const std::string& name);
  void check_new(const v1::Output& settings) const;
  std::string free_name(const std::string& playback) const;
  void start(const Running& output);

  Store& store_;
  Playbacks& playbacks_;
  WorkerPool& store_thread_;
  const Limits& limits_;
  OpenOutput open_;
  /// Only the store's thread changes `running_`, so it alone reads without this.
  mutable std::mutex mutex_;
  std::map<std::string, Running> running_;
};

}  // namespace camrail
