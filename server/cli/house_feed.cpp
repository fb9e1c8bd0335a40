#include "server/cli/house_feed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "camrail/time/ticks.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/json.hpp"
#include "server/cli/house_text.hpp"
#include "server/cli/interrupt.hpp"
#include "server/cli/output.hpp"
#include "server/inputs/timecode/label.hpp"

namespace camrail::cli {
namespace {

class HouseFeed {
 public:
  HouseFeed(timecode::SignalReader& reader, HouseLink& link, const Clock& clock, const FeedOptions& options)
      : reader_(reader), link_(link), clock_(clock), options_(options) {}

  void run() {
    bool ended = false;
    while (!interrupted() && (!ended || may_stop())) {
      tend();
      const timecode::SignalReader::News news = reader_.take(std::chrono::milliseconds(20));
      if (!news.diagnosis.empty()) {
        if (!options_.wait || news.ended) throw std::runtime_error(printable(news.diagnosis));
        report(printable(news.diagnosis) + "; still listening");
      }
      for (const timecode::SignalFrame& frame : news.frames) send(frame);
      if (news.frames.empty() && may_stop()) stop_if_gone();
      ended = ended || news.ended;
    }
    if (interrupted()) return;
    if (!taken_any_ && !mismatch_.empty()) throw std::runtime_error(mismatch_);
    if (!taken_any_ && !standing_by_)
      throw std::runtime_error("the signal ended before the daemon had any of it");
    report(printable(options_.input) + " has ended");
  }

 private:
  void tend() {
    const std::uint64_t connections = link_.connections();
    if (const auto time = link_.tend()) {
      const bool has_rate = time->source() != v1::HOUSE_SOURCE_UNSPECIFIED;
      house_rate_ = has_rate ? std::optional(to_frame_rate(time->rate(), "rate")) : std::nullopt;
      show(*time);
    }
    reader_.expect(options_.rate ? options_.rate : house_rate_);
    // A sender that stands says so only once, perhaps while the daemon was away.
    if (link_.connections() != connections && last_ && last_->stopped) stop_at(last_->timecode);
  }

  void send(const timecode::SignalFrame& frame) {
    constexpr std::int64_t kStaleNs = 2 * kNanosPerSecond;
    last_ = frame;
    if (!frame.stopped && clock_.now_ns() - *frame.start_ns > kStaleNs) return;
    v1::ReportTimecodeRequest request;
    request.set_source(options_.source);
    request.set_input(options_.input);
    request.set_timecode(frame.timecode.label(0));
    *request.mutable_rate() = to_message(frame.timecode.rate());
    request.set_stopped(frame.stopped);
    if (options_.rate &&
        timecode::labels_per_second(frame.timecode.rate()) != timecode::labels_per_second(*options_.rate)) {
      return mismatch(fmt::format(
          "the signal is at {}, not at the {} of --fps; set the generator, or leave --fps out",
          stage_rate(request.rate(), request.timecode()), stage_rate(to_message(*options_.rate), "")));
    }
    deliver(std::move(request), frame.stopped ? clock_.now_ns() : *frame.start_ns);
  }

  void deliver(v1::ReportTimecodeRequest request, std::int64_t local_ns) {
    try {
      const std::optional<v1::HouseTime> time = link_.send(std::move(request), local_ns);
      if (!time) return;
      taken_any_ = true;
      mismatches_ = 0;
      if (std::exchange(standing_by_, false)) report("the other reader has gone; taking over");
      show(*time);
    } catch (const ApiError& failure) {
      if (failure.is(reason::kRateMismatch)) return mismatch(printable(failure.what()));
      if (!failure.is(reason::kControlHeld)) throw;
      if (!std::exchange(standing_by_, true)) report(printable(failure.what()) + "; standing by");
    }
  }

  /// A corrupt frame must not end the day, nor must a desk that is coming up to speed: LTC shows its count
  /// for certain within a second.
  void mismatch(std::string message) {
    constexpr int kMostMismatches = 35;
    mismatch_ = std::move(message);
    if (++mismatches_ > kMostMismatches) throw std::runtime_error(mismatch_);
  }

  bool may_stop() const { return options_.freewheel_ns && taken_any_ && !standing_by_ && !last_->stopped; }

  /// At the label that the house has run on to, so that it does not go back.
  void stop_if_gone() {
    // A frame is known only after its end, and sound comes in blocks: a shorter silence is no dropout.
    constexpr std::int64_t kShortestDropoutNs = 300'000'000;
    const std::int64_t since_ns = clock_.now_ns() - *last_->start_ns;
    if (since_ns < std::max(*options_.freewheel_ns, kShortestDropoutNs)) return;
    const Timecode& labels = last_->timecode;
    stop_at(Timecode(labels.rate(), labels.label(tick_at(labels.rate(), since_ns))));
  }

  void stop_at(const Timecode& labels) { send({.timecode = labels, .stopped = true}); }

  void show(const v1::HouseTime& time) {
    // A warning's figures change with each frame.
    constexpr std::int64_t kBetweenWarningsNs = 60 * kNanosPerSecond;
    const std::int64_t now_ns = clock_.now_ns();
    if (!time.warning().empty() && time.warning() != warning_ &&
        (warning_.empty() || now_ns - warned_ns_ > kBetweenWarningsNs)) {
      warning_ = time.warning();
      warned_ns_ = now_ns;
      report("warning: " + printable(warning_));
    }
    const bool same = time.source() == shown_.source() && time.lock() == shown_.lock() &&
                      time.input() == shown_.input() && time.jumps() == shown_.jumps();
    if (same) return;
    const bool jumped = time.jumps() > shown_.jumps() && shown_.lock() == v1::HOUSE_LOCK_LOCKED;
    shown_ = time;
    if (time.source() == v1::HOUSE_SOURCE_UNSPECIFIED) return;
    try {
      print_line(options_.json ? write_json(time)
                               : fmt::format("{}  {}{}", printable(time.timecode()), describe(time),
                                             jumped ? ", after a jump" : ""));
      flush_output();
    } catch (const std::system_error&) {
      // The stage needs the signal, whether or not anyone reads these lines.
      return;
    }
  }

  timecode::SignalReader& reader_;
  HouseLink& link_;
  const Clock& clock_;
  const FeedOptions& options_;
  std::optional<FrameRate> house_rate_;
  std::optional<timecode::SignalFrame> last_;
  bool taken_any_ = false;
  bool standing_by_ = false;
  /// How many frames in a row have had the wrong rate, and what to say of the last.
  int mismatches_ = 0;
  std::string mismatch_;
  v1::HouseTime shown_;
  std::string warning_;
  std::int64_t warned_ns_ = 0;
};

}  // namespace

void feed_house(timecode::SignalReader& reader, HouseLink& link, const Clock& clock,
                const FeedOptions& options) {
  HouseFeed(reader, link, clock, options).run();
}

}  // namespace camrail::cli
