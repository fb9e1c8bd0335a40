#include "server/formats/tracking/take.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/rail/validate.hpp"
#include "camrail/time/timecode.hpp"
#include "server/formats/import/rotation.hpp"

namespace camrail {
namespace {

/// For a take that is too long to keep whole, where the user gave no tolerance.
constexpr double kThinnedM = 0.001;
constexpr double kThinnedDeg = 0.01;

/// Nothing for a value that no lens has, such as a count of 0 gives.
std::optional<double> lens_key(std::optional<double> value) {
  constexpr double kLeast = 1e-3;
  constexpr double kMost = 1e6;
  if (!value || *value < kLeast) return std::nullopt;
  return std::min(*value, kMost);
}

bool within_reach(const Vec3& p) {
  return std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}) <= kMaxCoordinateM;
}

/// A rail's camera is a pinhole, which stands at the entrance pupil.
Vec3 pupil_of(const TrackedPose& pose, double offset_m) {
  if (offset_m == 0) return pose.position_m;
  const double pan = glm::radians(std::remainder(pose.angles.pan_deg, 360));
  const double tilt = glm::radians(std::remainder(pose.angles.tilt_deg, 360));
  const Vec3 view{std::sin(pan) * std::cos(tilt), std::cos(pan) * std::cos(tilt), std::sin(tilt)};
  return glm::clamp(pose.position_m + offset_m * view, -kMaxCoordinateM, kMaxCoordinateM);
}

}  // namespace

Take::LensFacts Take::LensFacts::or_else(const LensFacts& other) const {
  return {pupil_offset_m ? pupil_offset_m : other.pupil_offset_m,
          nominal_focal_length_mm ? nominal_focal_length_mm : other.nominal_focal_length_mm,
          t_stop ? t_stop : other.t_stop};
}

void Take::learn(const OpenTrackSample& sample) {
  if (sample.sensor) sensor_ = sample.sensor;
  const LensFacts said{sample.entrance_pupil_offset_m, lens_key(sample.nominal_focal_length_mm),
                       lens_key(sample.t_stop)};
  first_facts_ = first_facts_.or_else(said);
  latest_facts_ = said.or_else(latest_facts_);
}

void Take::explain_lens(std::vector<std::string>& notes) const {
  if (std::ranges::any_of(samples_, [&](const Sample& sample) {
        return sample.facts.or_else(first_facts_).pupil_offset_m.value_or(0) != 0;
      })) {
    notes.emplace_back(
        "moved each point along its view by entrancePupilOffset, from the sensor to the entrance pupil");
  }
  if (!has_focal_length_ && first_facts_.nominal_focal_length_mm) {
    notes.push_back(fmt::format(
        "assumed that the focal length is the nominalFocalLength, {:g} mm, as no pinholeFocalLength came",
        *first_facts_.nominal_focal_length_mm));
  }
  if (!has_f_stop_ && first_facts_.t_stop)
    notes.emplace_back(
        "assumed that the f-stop is the tStop, as no fStop came; the true one is a little lower");
}

std::optional<double> Take::Encoder::read(std::uint32_t count) {
  if (!map.covers(count)) {
    ++beyond;
    // Such counts are an encoder's own, and say nothing without a map.
    if (is_default) return std::nullopt;
  }
  const std::optional<double> key = lens_key(map.value(count));
  gave_keys = gave_keys || key;
  return key;
}

void Take::Encoder::explain(const char* axis, const char* unit, std::vector<std::string>& notes) const {
  if (is_default && gave_keys)
    notes.push_back(fmt::format("assumed 100 {0} counts a {1} (--{0})", axis, unit));
  if (beyond == 0) return;
  notes.push_back(fmt::format("{0} counts beyond the map (--{0}), {1}: {2}", axis,
                              is_default ? "left out" : "held at its end", beyond));
}

Take::Take(const v1::Output& maps)
    : zoom_{LensMap::zoom_of(maps), maps.zoom().empty()},
      focus_{LensMap::focus_of(maps), maps.focus().empty()} {}

bool Take::add(const TrackedFrame& frame, std::int64_t arrival_ns) {
  const auto* sample = std::get_if<OpenTrackSample>(&frame);
  if (sample != nullptr) learn(*sample);
  const std::optional<TrackedPose> pose = pose_of(frame);
  if (!pose) return false;
  if (!within_reach(pose->position_m)) {
    ++out_of_reach_;
    return false;
  }
  if (sample == nullptr) {
    const auto& packet = std::get<FreedPacket>(frame);
    samples_.push_back({*pose, zoom_.read(packet.zoom), focus_.read(packet.focus)});
    has_focal_length_ = has_focal_length_ || samples_.back().focal_length_mm;
    arrivals_.push_back({arrival_ns});
    return true;
  }
  samples_.push_back({*pose, lens_key(sample->focal_length_mm), lens_key(sample->focus_distance_m),
                      lens_key(sample->f_stop), latest_facts_});
  has_focal_length_ = has_focal_length_ || samples_.back().focal_length_mm;
  has_f_stop_ = has_f_stop_ || samples_.back().f_stop;
  arrivals_.push_back({arrival_ns, static_cast<std::uint16_t>(sample->sequence), sample->time_ns});
  if (!label_ && sample->timecode) {
    label_ = sample->timecode;
    labelled_ = samples_.size() - 1;
  }
  // No tracker is outside these, and times on such a grid might not fit a rail.
  const double period_s = sample->sample_rate ? sample->sample_rate->time_s(1) : 0;
  if (!stated_rate_ && period_s >= 1e-5 && period_s <= 1) stated_rate_ = sample->sample_rate;
  return true;
}

std::string Take::start_timecode(const TakeTimes& times) const try {
  const auto entry = std::ranges::find(times.entries, labelled_, &TakeTimes::Entry::sample);
  if (!label_ || entry == times.entries.end()) return {};
  const double frame_s = label_->rate.time_s(1);
  const double sample_s =
      std::min(times.rate.value_or(stated_rate_.value_or(label_->rate)).time_s(1), frame_s);
  const double into_frame_s = std::min(label_->sub_frame * sample_s, frame_s - sample_s);
  // The frame in progress at time 0, to the nearest sample.
  const double frames = std::floor((into_frame_s - entry->time_s + sample_s / 2) / frame_s);
  return Timecode(label_->rate, label_->text).label(std::llround(frames));
} catch (const std::invalid_argument&) {
  return {};
}

RailSpec Take::spec(const TakeTimes& times, std::size_t stride) const {
  RailSpec spec;
  if (sensor_) {
    spec.lens.sensor_width_mm = lens_key(sensor_->width_mm).value_or(spec.lens.sensor_width_mm);
    spec.lens.sensor_height_mm = lens_key(sensor_->height_mm).value_or(spec.lens.sensor_height_mm);
  }
  for (std::size_t i = 0; i < times.entries.size(); ++i) {
    if (i % stride != 0 && i + 1 != times.entries.size()) continue;
    const Sample& sample = samples_[times.entries[i].sample];
    const auto [pan_deg, tilt_deg, roll_deg] = sample.pose.angles;
    Quat orientation = importing::from_head_angles(Space::kBlender, pan_deg, tilt_deg, roll_deg);
    if (i > 0 && glm::dot(orientation, *spec.points.back().orientation) < 0) orientation = -orientation;
    PointSpec& point = spec.points.emplace_back();
    const LensFacts facts = sample.facts.or_else(first_facts_);
    point.position = pupil_of(sample.pose, facts.pupil_offset_m.value_or(0));
    point.orientation = orientation;
    point.time_s = times.entries[i].time_s;
    point.focal_length_mm = has_focal_length_ ? sample.focal_length_mm : facts.nominal_focal_length_mm;
    point.focus_distance_m = sample.focus_distance_m;
    point.f_stop = has_f_stop_ ? sample.f_stop : facts.t_stop;
  }
  return spec;
}

OpenedFile Take::rail(ImportOptions options, const Limits& limits) const {
  if (size() < 2) throw InvalidInput("", fmt::format("a take needs at least 2 samples, but has {}", size()));
  TakeTimes times = take_times(arrivals_, options.frame_rate ? options.frame_rate : stated_rate_);
  std::vector<std::string> notes = std::move(times.notes);
  if (out_of_reach_ > 0)
    notes.push_back(
        fmt::format("samples left out for lying beyond {:g} m: {}", kMaxCoordinateM, out_of_reach_));
  zoom_.explain("zoom", "millimetre", notes);
  focus_.explain("focus", "metre", notes);
  explain_lens(notes);

  const std::size_t count = times.entries.size();
  const bool too_long = count > limits.points_per_rail;
  if (too_long && !options.simplify_m) {
    notes.push_back(fmt::format("a rail holds {} points, so the take is thinned", limits.points_per_rail));
    options.simplify_m = kThinnedM;
    options.simplify_deg = kThinnedDeg;
  }
  // A tracker may send several samples for each frame of its timecode, and the camera runs at the latter.
  const std::string start = start_timecode(times);
  options.frame_rate = start.empty() ? times.rate : label_->rate;
  OpenedFile file;
  try {
    file = import_points(spec(times, 1), options, limits, start);
  } catch (const InvalidInput&) {
    if (!too_long) throw;
    const std::size_t stride = (count - 2) / (limits.points_per_rail - 1) + 1;
    notes.push_back(fmt::format("too noisy to simplify within {} m and {}°, so kept one sample in {}",
                                *options.simplify_m, options.simplify_deg, stride));
    file = import_points(spec(times, stride), {.frame_rate = options.frame_rate}, limits, start);
  }
  file.notes.insert(file.notes.begin(), notes.begin(), notes.end());
  return file;
}

}  // namespace camrail
