#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "camrail/rail/spec.hpp"
#include "server/formats/import/import.hpp"
#include "server/formats/tracking/lens_map.hpp"
#include "server/formats/tracking/take_times.hpp"
#include "server/formats/tracking/tracked_frame.hpp"

namespace camrail {

/// One camera's stream on its way to becoming a rail.
class Take {
 public:
  /// Of `maps`, only `zoom` and `focus` are read, for FreeD. Throws `InvalidInput` if they are bad.
  explicit Take(const v1::Output& maps);

  /// Whether it was kept: it has a pose, and one that a rail can hold. Arrivals do not decrease. One with no
  /// pose may still tell of the sensor and the lens.
  bool add(const TrackedFrame& frame, std::int64_t arrival_ns);

  std::size_t size() const noexcept { return samples_.size(); }

  /// A valid rail with no name, from `options`' frame rate and tolerances. One that would have too many
  /// points is thinned. Throws `InvalidInput` only if there are not two different samples.
  OpenedFile rail(ImportOptions options, const Limits& limits = {}) const;

 private:
  /// One of FreeD's lens axes.
  struct Encoder {
    LensMap map;
    bool is_default = false;
    bool gave_keys = false;
    std::size_t beyond = 0;

    std::optional<double> read(std::uint32_t count);
    void explain(const char* axis, const char* unit, std::vector<std::string>& notes) const;
  };

  /// What OpenTrackIO senders say of a lens in only some samples, and so holds until it is said again.
  struct LensFacts {
    std::optional<double> pupil_offset_m{};
    std::optional<double> nominal_focal_length_mm{};
    std::optional<double> t_stop{};

    /// With what is missing taken from `other`.
    LensFacts or_else(const LensFacts& other) const;
  };

  struct Sample {
    TrackedPose pose{};
    std::optional<double> focal_length_mm{};
    std::optional<double> focus_distance_m{};
    std::optional<double> f_stop{};
    LensFacts facts{};
  };

  void learn(const OpenTrackSample& sample);
  void explain_lens(std::vector<std::string>& notes) const;

  /// Of time 0, at the rate of `label_`; empty if the stream had none that exists.
  std::string start_timecode(const TakeTimes& times) const;

  /// With every `stride`th sample, and the last.
  RailSpec spec(const TakeTimes& times, std::size_t stride) const;

  Encoder zoom_;
  Encoder focus_;
  std::vector<Sample> samples_;
  std::vector<SampleArrival> arrivals_;
  std::optional<FrameRate> stated_rate_;
  /// The first timecode, and the sample that had it.
  std::optional<OpenTrackSample::Label> label_;
  std::size_t labelled_ = 0;
  std::optional<OpenTrackSample::Sensor> sensor_;
  /// The first of each also stands for the samples before it.
  LensFacts first_facts_;
  LensFacts latest_facts_;
  /// Whether any sample had these. If so, what only comes near them is not used.
  bool has_focal_length_ = false;
  bool has_f_stop_ = false;
  std::size_t out_of_reach_ = 0;
};

}  // namespace camrail
