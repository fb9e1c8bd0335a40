// The C API's moves, frames and timecode.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "camrail/c/guard.hpp"
#include "camrail/document/bundle.hpp"
#include "camrail/document/memory_limit.hpp"
#include "camrail/playback/checks.hpp"
#include "camrail/playback/crossings.hpp"
#include "camrail/playback/cue.hpp"
#include "camrail/playback/frame_blend.hpp"
#include "camrail/time/ticks.hpp"

struct camrail_move {
  camrail::SourcePtr source;
};

namespace camrail::c {
namespace {

std::optional<Space> space_for(const camrail_move& move, camrail_space space) noexcept {
  return space == CAMRAIL_SPACE_OWN ? move.source->space() : space_numbered(space);
}

/// Not a number is out of every range.
bool all_within(std::span<const double> numbers, double most) noexcept {
  return std::all_of(numbers.begin(), numbers.end(), [&](double number) { return std::abs(number) <= most; });
}

constexpr double kFinite = std::numeric_limits<double>::max();

/// Why a rail's own query is refused, if it is.
camrail_result check_on_rail(const camrail_move& move, camrail_space space) noexcept {
  if (!space_for(move, space)) return CAMRAIL_UNKNOWN_VALUE;
  return move.source->rail() == nullptr ? CAMRAIL_NEEDS_RAIL : CAMRAIL_OK;
}

bool can_blend(const camrail_frame& frame) noexcept {
  constexpr double kMost = 1e100;
  return all_within(frame.position, kMost) && all_within(frame.orientation, kMost) &&
         !all_within(frame.orientation, 1 / kMost);
}

}  // namespace
}  // namespace camrail::c

using namespace camrail;
using namespace camrail::c;

camrail_move* camrail_move_load(const void* bytes, size_t size, camrail_error* error) {
  return camrail_move_load_within(bytes, size, kUsualLoadLimitBytes, error);
}

camrail_move* camrail_move_load_within(const void* bytes, size_t size, size_t limit_bytes,
                                       camrail_error* error) {
  return guarded(error, [&] {
    const MemoryLimit limit(limit_bytes);
    SourcePtr source = load_move(bytes_of(bytes, size, "bytes"));
    return new camrail_move{std::move(source)};
  });
}

void camrail_move_free(camrail_move* move) { delete move; }

const char* camrail_move_name(const camrail_move* move) {
  return move == nullptr ? "" : move->source->name().c_str();
}

double camrail_move_duration_s(const camrail_move* move) {
  return move == nullptr ? 0 : move->source->duration_s();
}

double camrail_move_length_m(const camrail_move* move) {
  return move == nullptr || move->source->rail() == nullptr ? 0 : move->source->rail()->length_m();
}

camrail_result camrail_move_sample(const camrail_move* move, camrail_playhead kind, double value,
                                   camrail_space space, camrail_frame* frame) {
  return camrail_move_sample_many(move, kind, &value, 1, space, frame);
}

camrail_result camrail_move_sample_many(const camrail_move* move, camrail_playhead kind, const double* values,
                                        size_t count, camrail_space space, camrail_frame* frames) {
  if (move == nullptr || (count > 0 && (values == nullptr || frames == nullptr)))
    return CAMRAIL_NULL_ARGUMENT;
  const std::optional<Space> seen = space_for(*move, space);
  if (!seen || kind < CAMRAIL_DISTANCE_M || kind > CAMRAIL_PARAMETER) return CAMRAIL_UNKNOWN_VALUE;
  const Source& source = *move->source;
  if (source.rail() == nullptr && kind != CAMRAIL_TIME_S && kind != CAMRAIL_FRACTION)
    return CAMRAIL_NEEDS_RAIL;
  if (!all_within({values, count}, kFinite)) return CAMRAIL_OUT_OF_RANGE;
  const auto own_kind = static_cast<Playhead::Kind>(kind - CAMRAIL_DISTANCE_M);
  for (size_t i = 0; i < count; ++i) {
    make_frame(sample_source(source, {own_kind, values[i]}), *seen, frames[i],
               i > 0 ? &frames[i - 1] : nullptr);
    frames[i].revision = source.revision();
  }
  return CAMRAIL_OK;
}

camrail_result camrail_move_position(const camrail_move* move, double distance_m, camrail_space space,
                                     double position[3]) {
  if (move == nullptr || position == nullptr) return CAMRAIL_NULL_ARGUMENT;
  if (const camrail_result refusal = check_on_rail(*move, space)) return refusal;
  if (!std::isfinite(distance_m)) return CAMRAIL_OUT_OF_RANGE;
  const Vec3 found = position_in(*space_for(*move, space), move->source->rail()->position_at(distance_m));
  for (int i = 0; i < 3; ++i) position[i] = found[i];
  return CAMRAIL_OK;
}

camrail_result camrail_move_nearest(const camrail_move* move, const double position[3], camrail_space space,
                                    const double* hint_m, double* distance_m) {
  if (move == nullptr || position == nullptr || distance_m == nullptr) return CAMRAIL_NULL_ARGUMENT;
  if (const camrail_result refusal = check_on_rail(*move, space)) return refusal;
  const std::optional<double> hint = hint_m != nullptr ? std::optional(*hint_m) : std::nullopt;
  if (!all_within(std::array{position[0], position[1], position[2], hint.value_or(0)}, NearestCue::kFarthest))
    return CAMRAIL_OUT_OF_RANGE;
  const Vec3 place = position_from(*space_for(*move, space), {position[0], position[1], position[2]});
  *distance_m = move->source->rail()->nearest_m(place, hint);
  return CAMRAIL_OK;
}

size_t camrail_move_markers(const camrail_move* move, camrail_marker* markers, size_t capacity) {
  if (move == nullptr) return 0;
  const std::span<const Marker> all = move->source->markers();
  for (size_t i = 0; markers != nullptr && i < std::min(capacity, all.size()); ++i) {
    markers[i] = {all[i].time_s, all[i].distance_m, all[i].name.c_str()};
  }
  return all.size();
}

size_t camrail_move_markers_crossed(const camrail_move* move, double from_s, double to_s,
                                    camrail_marker* markers, size_t capacity) {
  if (move == nullptr || markers == nullptr || capacity == 0 ||
      !all_within(std::array{from_s, to_s}, kMaxTimeS))
    return 0;
  size_t count = 0;
  meet_markers(*move->source, from_s, to_s, [&](const Marker& marker, double time_s) {
    markers[count] = {time_s, marker.distance_m, marker.name.c_str()};
    return ++count < capacity;
  });
  return count;
}

camrail_result camrail_frame_blend(const camrail_frame* from, const camrail_frame* to, double weight,
                                   camrail_frame* out) {
  if (from == nullptr || to == nullptr || out == nullptr) return CAMRAIL_NULL_ARGUMENT;
  camrail_frame end = *to;
  // A game's own camera may leave its space unsaid.
  if (end.space == CAMRAIL_SPACE_OWN) end.space = from->space;
  if (!space_numbered(end.space) || (from->space != CAMRAIL_SPACE_OWN && from->space != end.space))
    return CAMRAIL_UNKNOWN_VALUE;
  const bool is_share = weight >= 0 && weight <= 1;
  if (!is_share || !can_blend(*from) || !can_blend(end)) return CAMRAIL_OUT_OF_RANGE;
  *out = blend_frames(*from, end, weight);
  return CAMRAIL_OK;
}

int32_t camrail_timecode_label(const char* rate, const char* start, double time_s, char label[16],
                               camrail_error* error) {
  return guarded(error, [&] {
    require(label, "label");
    check_range(time_s, -kMaxTimeS, kMaxTimeS, "time_s");
    const Timecode timecode = make_timecode(parse_rate(rate, "rate"), start == nullptr ? "" : start);
    timecode.write_label(frame_at(timecode.rate(), time_s), {label, sizeof(camrail_frame::timecode)});
    return 1;
  });
}

int32_t camrail_timecode_time(const char* rate, const char* start, const char* label, double* time_s,
                              camrail_error* error) {
  return guarded(error, [&] {
    require(label, "label");
    require(time_s, "time_s");
    *time_s = time_of_label({std::string(label), parse_rate(rate, "rate"), start == nullptr ? "" : start});
    return 1;
  });
}
