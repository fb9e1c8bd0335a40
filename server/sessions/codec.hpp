#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "camrail/document/limits.hpp"
#include "camrail/v1/camrail.pb.h"
#include "server/memory/account.hpp"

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
  /// The door keeps this for as long as it keeps the bytes.
  Charge charge{};
};

/// A `ServerMessage` for many subscribers, encoded once.
class Push {
 public:
  explicit Push(const v1::ServerMessage& message) : bytes_(message.SerializeAsString()) {}

  /// One that may wait in an outbox, and so is charged for, with the text that may be made of it.
  Push(const v1::ServerMessage& message, MemoryAccount& account) : Push(message) {
    charge_ = Charge(account, Use::kViewersMessages);
    charge_.force(sizeof(Push) + bytes_.size());
  }

  const std::string& bytes() const noexcept { return bytes_; }

  /// Its form for a door that speaks text. The first subscriber to need it has it made. Any thread.
  const std::string& text(std::string (*make)(const Push&)) const {
    std::call_once(made_, [&] {
      text_ = make(*this);
      if (charge_.bytes() != 0) charge_.force(charge_.bytes() + text_.capacity());
      has_text_ = true;
    });
    return text_;
  }

  bool has_text() const noexcept { return has_text_; }

 private:
  std::string bytes_;
  mutable Charge charge_;
  mutable std::once_flag made_;
  mutable std::string text_;
  mutable std::atomic<bool> has_text_ = false;
};

using PushPtr = std::shared_ptr<const Push>;

/// Appends what follows a push in an envelope. A zero is left out.
void append_address(std::string& out, std::uint64_t subscription, std::uint64_t missed_frames);

/// How a door's bytes stand for the envelopes. Immutable, so any thread may use it.
class Codec {
 public:
  virtual ~Codec() = default;

  /// Text takes ten times as long to read and write.
  virtual bool is_text() const noexcept { return false; }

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
