#include "server/cli/frames.hpp"

#include <algorithm>
#include <tuple>

#include "server/formats/export/export.hpp"

namespace camrail::cli {
namespace {

/// Frames are asked for this many at a time, which bounds memory.
constexpr std::size_t kBatchSize = 1024;

std::vector<v1::Playhead> batch_from(std::uint64_t first, const Playheads& playheads, v1::Playhead next,
                                     double duration_s) {
  std::vector<v1::Playhead> batch;
  while (batch.size() < kBatchSize && playheads(first + batch.size(), duration_s, next))
    batch.push_back(next);
  return batch;
}

/// A sequence's revision does not fix those of its rails.
void check_unedited(const OpenSource& source, const std::string& name, std::uint64_t revision) {
  if (source.version.rails().empty()) return;
  v1::ClientMessage request;
  request.mutable_get_sequence()->set_name(name);
  request.mutable_get_sequence()->set_revision(revision);
  const v1::SourceVersion now = source.reader->call(std::move(request)).get_sequence().version();
  for (int i = 0; i < std::min(now.rails_size(), source.version.rails_size()); ++i) {
    if (now.rails(i).revision() == source.version.rails(i).revision()) continue;
    throw std::runtime_error("the rail " + in_quotes(now.rails(i).name()) +
                             " was edited meanwhile; try again");
  }
}

}  // namespace

Playheads every_frame(FrameRate rate) {
  return [rate](std::uint64_t index, double duration_s, v1::Playhead& out) {
    const double time_s = rate.time_s(static_cast<std::int64_t>(index));
    // A closed rail would wrap a time just past its end.
    out.set_time_s(std::min(time_s, duration_s));
    return static_cast<double>(index) < frame_count(rate, duration_s);
  };
}

void for_each_frame(const OpenSource& source, const Playheads& playheads, const v1::Playhead& shared,
                    v1::Space space, const std::function<void(const v1::Frame&)>& take) {
  const auto [name, revision, duration_s] =
      std::visit([](const auto& info) { return std::tuple(info.name(), info.revision(), info.duration_s()); },
                 source.info);
  for (std::uint64_t first = 0;; first += kBatchSize) {
    const std::vector<v1::Playhead> batch = batch_from(first, playheads, shared, duration_s);
    if (batch.empty()) return;
    const auto answer = source.reader->sample_batch(name, batch, {space, revision});
    check_unedited(source, name, revision);
    for (const v1::Frame& frame : answer.frames()) take(frame);
  }
}

}  // namespace camrail::cli
