#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "camrail/v1/camrail.pb.h"
#include "camrail/wire/limits.hpp"

namespace camrail {

/// One message for a client, in its door's encoding.
struct Outgoing {
  enum class Kind {
    kMessage,
    /// For a door with a status of its own: `bytes` is an encoded `Error` that ends the call.
    kError,
    /// The door has no way to say it, and no need.
    kNothing,
  };

  std::string bytes;
  Kind kind = Kind::kMessage;
};

/// A `ServerMessage` for many subscribers, encoded once.
class Push {
 public:
  explicit Push(const v1::ServerMessage& message) : bytes_(message.SerializeAsString()) {}

  const std::string& bytes() const noexcept { return bytes_; }

  /// Its form for a door that speaks text. The first subscriber to need it has it made. Any thread.
  const std::string& text(std::string (*make)(const Push&)) const {
    std::call_once(made_, [&] { text_ = make(*this); });
    return text_;
  }

 private:
  std::string bytes_;
  mutable std::once_flag made_;
  mutable std::string text_;
};

using PushPtr = std::shared_ptr<const Push>;

/// How a door's bytes stand for the envelopes. Immutable, so any thread may use it.
class Codec {
 public:
  virtual ~Codec() = default;

  /// Throws at bad bytes, leaving the id in `request` if that much could be read.
  virtual void decode(std::string_view bytes, const Limits& limits, v1::ClientMessage& request) const = 0;

  virtual Outgoing encode(const v1::ServerMessage& answer) const;

  /// `push` as one subscriber gets it. A zero is left out.
  virtual Outgoing address(const Push& push, std::uint64_t subscription, std::uint64_t missed_frames) const;
};

using CodecPtr = std::shared_ptr<const Codec>;

/// The envelopes as they are.
const CodecPtr& envelope_codec();

}  // namespace camrail
