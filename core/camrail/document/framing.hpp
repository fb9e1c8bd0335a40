#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace camrail {

// On TCP each message follows its length as 4 bytes, big-endian.

void append_length(std::string& stream, std::size_t length);

/// Appends `message` and its length to `stream`.
void append_framed(std::string& stream, std::string_view message);

/// Cuts a byte stream into messages. Memory follows the bytes that have come, not those announced.
class FrameReader {
 public:
  explicit FrameReader(std::size_t max_message_bytes) : max_message_bytes_(max_message_bytes) {}

  /// `note` follows the limit in a refusal.
  void set_limit(std::size_t max_message_bytes, std::string note = {}) noexcept {
    max_message_bytes_ = max_message_bytes;
    note_ = std::move(note);
  }

  /// Room to read into; never empty. Ends the life of every view that `next` gave.
  std::span<char> room();

  /// Says that `count` bytes of `room()` are filled.
  void filled(std::size_t count) noexcept { end_ += count; }

  /// The next whole message, if one has come. Throws `Refusal` at a length over the limit, after
  /// which the stream cannot be followed.
  std::optional<std::string_view> next();

  /// If the message that has begun is longer than `longest_bytes`: gives up what has come of it, and its
  /// length. The caller reads the rest of it, and this then goes on with the next.
  std::optional<std::pair<std::string_view, std::size_t>> give_up_longer(std::size_t longest_bytes) noexcept;

  /// Whether part of a message is waiting for the rest.
  bool mid_message() const noexcept { return begin_ != end_; }

 private:
  std::size_t max_message_bytes_;
  std::string note_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

/// `reader.next()` for a client, to which a wild length means that it has the wrong port.
std::optional<std::string_view> next_answer(FrameReader& reader);

}  // namespace camrail
