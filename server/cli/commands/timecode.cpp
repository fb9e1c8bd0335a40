#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/house_feed.hpp"
#include "server/cli/house_text.hpp"
#include "server/cli/interrupt.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/inputs/timecode/alsa_devices.hpp"
#include "server/inputs/timecode/file_source.hpp"
#include "server/inputs/timecode/wav_stream.hpp"

namespace camrail::cli {
namespace {

constexpr Option kLtc{"--ltc", "SOURCE",
                      "Lock to LTC: an ALSA capture device, a WAV file, a FIFO, or - for a pipe"};
constexpr Option kMtc{"--mtc", "SOURCE", "Lock to MTC: an ALSA MIDI input, a file or FIFO of raw MIDI, or -"};
constexpr Option kChannel{"--channel", "N", "The channel that carries LTC; default 1"};
constexpr Option kFps{"--fps", "RATE", "Tells 23.976 from 24, and 29.97 from 30; default: the daemon's rate"};
constexpr Option kFreewheel{"--freewheel", "SECONDS",
                            "Stop house time once the signal has been gone so long; default: never"};
constexpr Option kWait{"--wait", "", "Go on listening if the first 5 seconds have no timecode",
                       Option::Kind::kSwitch};

class SteadyClock final : public Clock {
 public:
  std::int64_t now_ns() const noexcept override {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  }
};

void print_house_time(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const v1::HouseTime time = connect(arguments).house_time();
  if (time.source() == v1::HOUSE_SOURCE_UNSPECIFIED) {
    throw std::runtime_error(
        "the daemon has no house time; start it with --house-fps RATE for the time of day, or lock it to a "
        "signal with `camrail timecode --ltc SOURCE` or `--mtc SOURCE`");
  }
  if (json) return print_line(write_json(time));
  print_line(printable(time.timecode()));
  print_line(describe(time));
  if (!time.warning().empty()) print_line("warning: " + printable(time.warning()));
}

/// As much of its end as the daemon takes, in whole characters.
std::string input_name(const std::string& source) {
  constexpr std::size_t kMostBytes = 128;
  if (source == "-") return "standard input";
  if (source.size() <= kMostBytes) return source;
  std::size_t from = source.size() - (kMostBytes - 3);
  while ((static_cast<unsigned char>(source[from]) & 0xC0U) == 0x80) ++from;
  return "..." + source.substr(from);
}

FeedOptions feed_options(const Arguments& arguments) {
  const bool ltc = arguments.has(kLtc);
  FeedOptions options{.source = ltc ? v1::HOUSE_SOURCE_LTC : v1::HOUSE_SOURCE_MTC,
                      .input = input_name(utf8_text(arguments, ltc ? kLtc : kMtc)),
                      .rate = frame_rate(arguments, kFps),
                      .wait = arguments.has(kWait),
                      .json = wants_json(arguments)};
  if (options.rate) {
    bool known = false;
    for (const char* rate : {"23.976", "24", "25", "29.97", "30"})
      known |= options.rate == FrameRate::parse(rate);
    if (!known) arguments.refuse(kFps, "23.976, 24, 25, 29.97 or 30");
  }
  if (const auto seconds = arguments.number(kFreewheel)) {
    if (*seconds < 0 || *seconds > 86'400) arguments.refuse(kFreewheel, "from 0 to 86400");
    options.freewheel_ns = std::llround(*seconds * 1e9);
  }
  return options;
}

std::unique_ptr<timecode::Signal> open_signal(const Arguments& arguments, const std::string& name,
                                              const Clock& clock) {
  using namespace timecode;
  if (const auto source = arguments.text(kMtc))
    return mtc_signal(names_file(*source) ? open_file(*source) : open_midi(*source), name, clock);
  const std::string source = *arguments.text(kLtc);
  const auto channel = static_cast<int>(arguments.integer(kChannel, 1, 1024).value_or(1));
  // Both sides of a stereo input, to tell the user who has the wrong one.
  return ltc_signal(
      names_file(source) ? wav_stream(open_file(source), name) : open_capture(source, std::max(channel, 2)),
      channel, name, clock);
}

void run_timecode(const Arguments& arguments) {
  if (arguments.count({kLtc, kMtc}) == 2) throw UsageError("give --ltc or --mtc, not both");
  if (arguments.has(kChannel) && !arguments.has(kLtc)) throw UsageError("--channel needs --ltc");
  if (arguments.count({kLtc, kMtc}) == 0) {
    if (arguments.count({kFps, kFreewheel, kWait}) > 0)
      throw UsageError("--fps, --freewheel and --wait need --ltc or --mtc");
    return print_house_time(arguments);
  }
  const FeedOptions options = feed_options(arguments);
  const SteadyClock clock;
  HouseLink link(arguments.text(kServer).value_or(std::string(kDefaultAddress)), credentials(arguments),
                 clock);
  catch_signals();
  timecode::SignalReader reader(open_signal(arguments, options.input, clock), clock);
  feed_house(reader, link, clock, options);
}

}  // namespace

Command timecode_command() {
  return {
      "timecode",
      "Show house timecode, or lock it to LTC or MTC",
      {kLtc, kMtc, kChannel, kFps, kFreewheel, kWait, kTextOrJson, kServer},
      R"(With --ltc or --mtc it runs until the signal ends or Ctrl-C, on any machine, and prints each change of lock.
A file is played in real time. When the signal goes, house time freewheels.

Examples:
  camrail timecode
  camrail timecode --ltc hw:1,0 --channel 2 --wait
  camrail timecode --mtc hw:2,0,0 --freewheel 1
  ffmpeg -i take.mov -f wav - | camrail timecode --ltc -)",
      run_timecode};
}

}  // namespace camrail::cli
