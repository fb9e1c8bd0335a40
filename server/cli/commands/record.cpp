#include <fmt/format.h>

#include <deque>
#include <filesystem>
#include <ostream>
#include <set>
#include <utility>

#include "camrail/wire/json.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/file_options.hpp"
#include "server/cli/lens_options.hpp"
#include "server/cli/options.hpp"
#include "server/cli/output.hpp"
#include "server/cli/staged_file.hpp"
#include "server/cli/tables.hpp"
#include "server/cli/tracking_line.hpp"
#include "server/formats/tracking/take.hpp"

namespace camrail::cli {
namespace {

namespace fs = std::filesystem;

constexpr Option kName{"NAME", "", "The rail to make", Option::Kind::kRequired};
constexpr Option kFps{"--fps", "RATE", "The sender's rate; default: what it states, or else an estimate"};
constexpr Option kOutput{"-o,--output", "FILE", "Write a rail file instead of storing it; needs no daemon"};

/// Over two hours at 60 a second.
constexpr std::size_t kMostSamples = 500'000;
/// Samples with no pose that are kept until the first with one.
constexpr std::size_t kMostEarly = 256;

/// Passes the frames of the first camera that it hears. Another at the start leaves in doubt which was meant,
/// but one that joins later must not cost the take.
class OneCamera {
 public:
  bool passes(const TrackedCamera& camera, std::int64_t arrival_ns) {
    if (!first_) {
      first_ = camera;
      settled_ns_ = arrival_ns + kDoubtNs;
      report("recording " + camera.name());
    }
    if (camera == *first_) return true;
    if (others_.size() == kMostNamed || !others_.insert(camera.name()).second) return false;
    in_doubt_ = in_doubt_ || arrival_ns < settled_ns_;
    if (!in_doubt_) report(fmt::format("ignoring {}, which has joined", camera.name()));
    return false;
  }

  bool is(const TrackedCamera& camera) const { return camera == first_; }

  /// Whether there is doubt, and every camera has had time to be heard.
  bool gives_up(std::int64_t now_ns) const { return in_doubt_ && now_ns >= settled_ns_; }

  void check() const {
    if (!in_doubt_) return;
    throw std::runtime_error(
        fmt::format("several cameras are sending: {}, {}; choose one with --camera-id or --source-id",
                    first_->name(), fmt::join(others_, ", ")));
  }

 private:
  static constexpr std::int64_t kDoubtNs = 1'000'000'000;
  static constexpr std::size_t kMostNamed = 16;

  std::optional<TrackedCamera> first_;
  std::set<std::string> others_;
  std::int64_t settled_ns_ = 0;
  bool in_doubt_ = false;
};

/// Throws what storing would, as far as can be known before there is a take.
void check_daemon(const Arguments& arguments, const std::string& name,
                  std::optional<std::uint64_t> expected) {
  Client client = connect(arguments);
  std::uint64_t revision = 0;
  try {
    const NameKind kind = kind_of(client, name);
    if (kind != NameKind::kRailName) {
      throw std::runtime_error(fmt::format("{} is already a {}; give the take another name", in_quotes(name),
                                           kind == NameKind::kSequenceName ? "sequence" : "playback"));
    }
    revision = client.info(name).revision();
  } catch (const ApiError& failure) {
    if (!failure.is(reason::kPlaybackNotFound)) throw;
  }
  if (!expected || *expected == revision) return;
  throw std::runtime_error(
      fmt::format("{} {}, but --expected-revision is {}", in_quotes(name),
                  revision == 0 ? "does not exist" : fmt::format("is at revision {}", revision), *expected));
}

void capture(TrackingLine& line, Take& take) {
  OneCamera camera;
  // A sample with no pose chooses no camera, but may have the sensor and lens of the one that will be chosen.
  std::deque<TrackedFrame> early;
  const auto keep = [&](const TrackedFrame& frame, std::int64_t arrival_ns) {
    const TrackedCamera sender = camera_of(frame);
    if (!pose_of(frame) && !camera.is(sender)) {
      if (early.size() == kMostEarly) early.pop_front();
      early.push_back(frame);
      return false;
    }
    if (!camera.passes(sender, arrival_ns)) return false;
    for (; !early.empty(); early.pop_front()) {
      if (camera.is(camera_of(early.front()))) take.add(early.front(), arrival_ns);
    }
    return take.add(frame, arrival_ns);
  };
  const auto has_enough = [&](std::int64_t now_ns) {
    return take.size() == kMostSamples || camera.gives_up(now_ns);
  };
  if (line.listen({keep, has_enough}) == 0) throw std::runtime_error(line.silence());
  camera.check();
  if (take.size() == kMostSamples)
    report(fmt::format("stopped at {} samples, the most in one take", kMostSamples));
}

void write_file(const v1::Rail& rail, const fs::path& path) {
  StagedFile file(path);
  file.stream() << write_json(rail, JsonStyle::kIndented) << '\n';
  file.commit();
}

/// Keeps the take wherever it can, replacing no file, and says where.
std::string rescue(const v1::Rail& rail) {
  std::error_code ignored;
  for (const fs::path& folder : {fs::current_path(ignored), fs::temp_directory_path(ignored)}) {
    fs::path path = folder / (rail.name() + ".json");
    for (int n = 2; fs::exists(path, ignored); ++n) path = folder / fmt::format("{}-{}.json", rail.name(), n);
    try {
      write_file(rail, path);
      return "the take is saved in " + path.string();
    } catch (const std::system_error& failure) {
      report(failure.what());
    }
  }
  print_line(write_json(rail, JsonStyle::kIndented));
  return "the take is on standard output";
}

void record(const Arguments& arguments) {
  const bool json = wants_json(arguments);
  const auto expected_revision = arguments.integer(kExpectedRevision);
  const std::optional<std::string> output = arguments.text(kOutput);
  if (output && arguments.count({kExpectedRevision, kTextOrJson}) > 0) {
    throw UsageError("--output stores nothing, so it takes no --expected-revision or --format");
  }
  ImportOptions options;
  read_simplify(arguments, options);
  options.frame_rate = frame_rate(arguments, kFps);
  if (options.frame_rate && !fits_grid(*options.frame_rate)) arguments.refuse(kFps, "from 1 to 1000");
  v1::Output maps;
  read_lens_maps(arguments, maps);
  TrackingLine line(arguments);
  const std::string name = rail_name(arguments, kName);
  if (!output) {
    check_daemon(arguments, name, expected_revision);
  } else if (std::error_code absent; !fs::is_fifo(*output, absent)) {
    // A trial would end the file for the reader of a pipe.
    const StagedFile trial(*output);
  }

  Take take(maps);
  capture(line, take);
  OpenedFile made = take.rail(options);
  for (const std::string& note : made.notes) report(note);
  auto& rail = std::get<v1::Rail>(made.source);
  rail.set_name(name);

  v1::RailInfo info;
  try {
    if (output) {
      write_file(rail, *output);
      return report(fmt::format("wrote {} points, {:.3f} s to {}", rail.points_size(),
                                rail.points().rbegin()->time_s(), *output));
    }
    // A new connection, as the daemon may have restarted during the take.
    info = connect(arguments).put(rail, expected_revision);
  } catch (const std::exception& failure) {
    throw std::runtime_error(fmt::format("{}; {}", failure.what(), rescue(rail)));
  }
  for (const v1::Warning& warning : info.warnings()) report("warning: " + warning.message());
  print_line(json ? write_json(info) : summary(info));
}

}  // namespace

Command record_command() {
  return with_line_options(
      {"record",
       "Turn one camera's FreeD or OpenTrackIO into a stored rail",
       {kName, kFps, kZoom, kFocus, kSimplify, kSimplifyDeg, kOutput, kExpectedRevision, kTextOrJson,
        kServer},
       R"(The take runs from the first sample until Ctrl-C, --duration or --count. Its times are the sender's, free
of the network's jitter. If storing fails, the take is saved to a file, and the message says where.

Examples:
  camrail record take1 --listen 0.0.0.0 --port 40000 --fps 25 --zoom 24=0,70=65535
  camrail record take2 --listen 239.135.1.1 --duration 20 --simplify 0.002
  camrail record take3 --camera-id 2 -o take3.json)",
       record});
}

}  // namespace camrail::cli
