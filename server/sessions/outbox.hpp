#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "server/sessions/codec.hpp"
#include "server/sessions/frame_slot.hpp"

namespace camrail {

/// What waits to be written to one client, on any door. Answers and states are never dropped and go first;
/// of each subscription's frames only the newest waits. Any thread may call it.
class Outbox {
 public:
  /// How long a subscription's frames have been held up, and by what.
  struct Delay {
    std::int64_t waited_ns = 0;
    bool by_window = false;
    /// Whether the new frame took the place of one that was never sent.
    bool replaced = false;
    /// The subscription is over.
    bool ended = false;
  };

  /// `wake` asks the door to look at this connection soon, on its own thread. It must not block or call back,
  /// and must be safe to call just after the connection has gone.
  Outbox(CodecPtr codec, std::function<void()> wake) : codec_(std::move(codec)), wake_(std::move(wake)) {}

  const Codec& codec() const noexcept { return *codec_; }

  /// Before any subscription: how to have a worker make the text of a long push, and then call `wake`.
  void set_text_maker(std::function<void(PushPtr)> make_text) { make_text_ = std::move(make_text); }

  /// Queues an answer, without waking the door.
  void add(Outgoing answer);

  /// Wakes the door, unless it has yet to answer the last time.
  void wake();

  /// Returns the new subscription's number.
  std::uint64_t subscribe(FrameSlot slot);
  /// Drops its unsent frame, and sends `farewell` if there is one. False if there is no such subscription.
  bool unsubscribe(std::uint64_t subscription, const v1::ServerMessage* farewell = nullptr);

  // These three wake the door if there is something new to write.
  void push(std::uint64_t subscription, PushPtr message);
  Delay offer_frame(std::uint64_t subscription, PushPtr frame, std::int64_t tick, std::int64_t now_ns);
  void acknowledge(std::uint64_t subscription, std::int64_t tick);

  /// Whether the door may write that tick's frame itself, as nothing else waits. It then counts as sent.
  bool pass_frame(std::uint64_t subscription, std::int64_t tick);

  /// Drops what is queued, and asks the door to end the connection. False if it is already ending.
  bool evict(const v1::Error& cause);

  /// The door calls this when woken, before it looks. If it returns a cause, the door must end the
  /// connection.
  std::optional<v1::Error> woken();

  std::optional<Outgoing> take();

  /// Of answers and states.
  std::size_t unsent_bytes() const noexcept { return unsent_bytes_; }
  std::size_t subscriptions() const;
  bool has_subscription(std::uint64_t subscription) const;
  std::uint64_t missed_frames() const;
  bool closed() const noexcept { return closed_; }
  bool evicted() const;

  /// The client is gone: drops what is queued, and takes nothing more.
  void close();

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// An answer, or else a push for a subscription.
  struct Entry {
    Outgoing answer{};
    PushPtr push{};
    std::uint64_t subscription = 0;

    std::size_t footprint() const { return sizeof(Entry) + (push ? push->bytes() : answer.bytes).size(); }
  };

  void queue(Entry entry);
  /// Ends by unlocking, if it does wake.
  void wake(Lock& lock);
  std::deque<Entry> clear();

  const CodecPtr codec_;
  const std::function<void()> wake_;
  std::function<void(PushPtr)> make_text_;
  mutable std::mutex mutex_;
  std::atomic<bool> closed_ = false;
  /// The push whose text a worker has been asked for.
  const Push* awaited_ = nullptr;
  bool waking_ = false;
  std::optional<v1::Error> eviction_;
  std::deque<Entry> entries_;
  /// Changed under the mutex, and read without it.
  std::atomic<std::size_t> unsent_bytes_ = 0;
  std::map<std::uint64_t, FrameSlot> slots_;
  /// The subscriptions whose slots are ready, in the order that they became so.
  std::deque<std::uint64_t> ready_;
  std::uint64_t last_subscription_ = 0;
  std::uint64_t missed_frames_ = 0;
};

}  // namespace camrail
