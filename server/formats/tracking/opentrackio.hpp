#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "camrail/time/frame_rate.hpp"
#include "server/formats/tracking/opentrackio_frame.hpp"
#include "server/formats/tracking/tracked_pose.hpp"

namespace camrail {

inline constexpr std::uint16_t kOpenTrackPort = 55555;
/// What an Ethernet frame holds after the IP, UDP and OpenTrackIO headers.
inline constexpr std::size_t kMostOpenTrackPayload = 1456;

/// What camrail sends and reads of an OpenTrackIO 1.0.1 sample. What is empty is left out.
struct OpenTrackSample {
  struct Label {
    /// As `Timecode::label` writes it.
    std::string text;
    FrameRate rate;
    /// Tells apart the samples of one frame, from 0.
    std::uint32_t sub_frame = 0;
  };

  struct Sensor {
    double width_mm = 0;
    double height_mm = 0;
  };

  /// Lower-case UUIDs, without "urn:uuid:". One that was received is as `plain_id` gives it.
  std::string sample_id{};
  std::string source_id{};
  std::optional<std::uint32_t> source_number{};
  TrackedPose pose{};

  /// Counts samples. The datagram's header has its low 16 bits.
  std::uint32_t sequence = 0;
  std::optional<FrameRate> sample_rate{};
  /// When the sample is for, from the Unix epoch.
  std::optional<std::int64_t> time_ns{};
  /// Left out above 120 frames a second, which the schema cannot label.
  std::optional<Label> timecode{};

  std::optional<double> focal_length_mm{};
  std::optional<double> focus_distance_m{};
  std::optional<double> f_stop{};
  /// It goes in the `static` block, which some senders leave out of most samples.
  std::optional<Sensor> sensor{};
  /// What the block calls the camera, when sending.
  std::string camera_label{};

  /// False for a sample with no transform, such as a lens encoder sends.
  bool has_pose = true;

  // The rest is only read, never sent.

  /// How far the lens's centre of projection lies ahead of `pose`, which is the sensor's.
  std::optional<double> entrance_pupil_offset_m{};
  /// What is printed on a prime lens. It comes in the `static` block.
  std::optional<double> nominal_focal_length_mm{};
  std::optional<double> t_stop{};
  /// Whether `sequence` came from the payload, and not from the header.
  bool states_sequence = false;
};

/// One whole datagram, with a JSON payload that fits an Ethernet frame. The pose and the sensor are finite.
std::string encode_opentrack(const OpenTrackSample& sample);

/// Takes a whole sample in JSON or CBOR, and composes a chain of transforms. Throws `InvalidInput`, naming
/// the cause.
OpenTrackSample decode_opentrack(const OpenTrackFrame& frame);

inline OpenTrackSample decode_opentrack(std::string_view datagram) {
  return decode_opentrack(read_opentrack_frame(datagram));
}

/// An id without "urn:uuid:", and in lower case if it is a UUID. Any other is cut to 128 bytes that are safe
/// in a terminal and in a JSON string, with "%1B" and so on for the rest. A second pass changes nothing.
std::string plain_id(std::string_view id);

/// Of an id in lower case.
bool is_plain_uuid(std::string_view id) noexcept;

}  // namespace camrail
