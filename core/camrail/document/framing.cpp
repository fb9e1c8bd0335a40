#include "camrail/document/framing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cstdint>

#include "camrail/document/refusal.hpp"

namespace camrail {
namespace {

constexpr std::size_t kHeaderBytes = 4;
/// Small, because every idle connection holds this much.
constexpr std::size_t kIdleBufferBytes = 8192;

}  // namespace

void append_length(std::string& stream, std::size_t length) {
  const std::uint32_t header = boost::endian::native_to_big(static_cast<std::uint32_t>(length));
  stream.append(reinterpret_cast<const char*>(&header), kHeaderBytes);
}

void append_framed(std::string& stream, std::string_view message) {
  append_length(stream, message.size());
  stream.append(message);
}

std::span<char> FrameReader::room() {
  if (begin_ > 0) {
    std::copy(buffer_.data() + begin_, buffer_.data() + end_, buffer_.data());
    end_ -= begin_;
    begin_ = 0;
  }
  if (end_ == 0 && buffer_.size() != kIdleBufferBytes) buffer_ = std::vector<char>(kIdleBufferBytes);
  if (end_ == buffer_.size()) buffer_.resize(2 * buffer_.size());
  return std::span(buffer_).subspan(end_);
}

std::optional<std::string_view> FrameReader::next() {
  if (end_ - begin_ < kHeaderBytes) return std::nullopt;
  const char* header = buffer_.data() + begin_;
  const std::size_t length = boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(header));
  if (length > max_message_bytes_) {
    throw Refusal::too_large(
        fmt::format("a message of {} bytes is over the limit of {}{}; on TCP, each message follows "
                    "its length as 4 bytes, big-endian",
                    length, max_message_bytes_, note_));
  }
  if (end_ - begin_ < kHeaderBytes + length) return std::nullopt;
  begin_ += kHeaderBytes + length;
  return std::string_view(header + kHeaderBytes, length);
}

std::optional<std::pair<std::string_view, std::size_t>> FrameReader::give_up_longer(
    std::size_t longest_bytes) noexcept {
  if (end_ - begin_ < kHeaderBytes) return std::nullopt;
  const std::string_view begun(buffer_.data() + begin_, end_ - begin_);
  const std::size_t length =
      boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(begun.data()));
  if (length <= longest_bytes || begun.size() >= kHeaderBytes + length) return std::nullopt;
  begin_ = end_;
  return std::pair(begun.substr(kHeaderBytes), length);
}

std::optional<std::string_view> next_answer(FrameReader& reader) try {
  return reader.next();
} catch (const Refusal&) {
  throw Refusal::no_connection("what answers there is not a camrail TCP door");
}

}  // namespace camrail
