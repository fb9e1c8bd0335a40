#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <utility>

#include "camrail/v1/camrail.pb.h"

namespace camrail {

class Session;

/// Where the answer to a slow request goes. Any thread may use it, for one answer.
class Reply {
 public:
  Reply(std::shared_ptr<Session> session, std::uint64_t id) : session_(std::move(session)), id_(id) {}

  void send(v1::ServerMessage answer) const;
  void fail(const std::exception& failure) const;

  /// Runs one step of the work; if it throws, that is the answer.
  template <typename Step>
  void attempt(const Step& step) const {
    try {
      step();
    } catch (const std::exception& failure) {
      fail(failure);
    }
  }

 private:
  std::shared_ptr<Session> session_;
  std::uint64_t id_;
};

}  // namespace camrail
