#include <fmt/core.h>

#include <array>
#include <atomic>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/string_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "camrail/playback/checks.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/convert.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "server/formats/export/euler_track.hpp"
#include "server/formats/tracking/opentrackio.hpp"
#include "server/outputs/encoder.hpp"

namespace camrail {
namespace {

class OpenTrackEncoder final : public PacketEncoder {
 public:
  OpenTrackEncoder(const v1::Output& output, const Placer& placer, Numbering numbering)
      : sample_{.source_id = output.source_id(),
                .source_number = output.camera_id(),
                .sample_rate = to_frame_rate(output.rate(), "rate")},
        placer_(placer),
        numbering_(numbering),
        id_of_(boost::uuids::string_generator()(output.source_id())) {
    sample_.camera_label = output.playback();
  }

  Datagram next(const v1::Frame& frame, const Labelling& labelling) override {
    sample_.sequence =
        numbering_ == Numbering::kByTick ? static_cast<std::uint32_t>(frame.tick()) : ++stream_->sequence;
    sample_.sample_id =
        to_string(id_of_(fmt::format("{} {}", sample_.source_number.value_or(0), frame.server_time_ns())));
    sample_.pose = {placer_.position(to_vec3(frame.position())),
                    continuous_angles(placer_.orientation(to_quat(frame.orientation())))};
    sample_.time_ns = frame.server_time_ns();
    sample_.timecode = {frame.timecode(), labelling.rate, labelling.sub_frame};
    sample_.focal_length_mm = frame.focal_length_mm();
    sample_.focus_distance_m = frame.focus_distance_m();
    sample_.f_stop = frame.f_stop();
    sample_.sensor = {frame.sensor_width_mm(), frame.sensor_height_mm()};
    return {encode_opentrack(sample_)};
  }

  void succeed(const PacketEncoder& before) override {
    if (const auto* same = dynamic_cast<const OpenTrackEncoder*>(&before)) stream_ = same->stream_;
  }

  Vec3 angles_rad() const override {
    return {stream_->last_rad[0].load(), stream_->last_rad[1].load(), stream_->last_rad[2].load()};
  }

  void keep_up(const Vec3& angles_rad) override {
    for (int axis = 0; axis < 3; ++axis) stream_->last_rad[axis] = angles_rad[axis];
    stream_->told = true;
  }

  std::vector<std::string> beyond_reach(const Source& /*source*/) const override { return {}; }

 private:
  HeadAngles continuous_angles(const Quat& orientation) {
    // Blender's camera looks straight down at rest, and a head along +Y.
    const Quat to_head = glm::angleAxis(-std::numbers::pi / 2, Vec3(1, 0, 0));
    if (stream_->told.exchange(false)) stream_->angles.go_on_from(angles_rad());
    const Vec3 radians = stream_->angles.next(orientation * to_head);
    for (int axis = 0; axis < 3; ++axis) stream_->last_rad[axis] = radians[axis];
    const Vec3 degrees = glm::degrees(radians);
    return {.pan_deg = -degrees.z, .tilt_deg = degrees.x, .roll_deg = degrees.y};
  }

  /// What goes on through a change of settings.
  struct Stream {
    std::uint32_t sequence = 0;
    /// Roll about Y, then tilt about X, then pan about Z.
    EulerTrack angles{{1, 0, 2}};
    /// For other threads; and whether they have come from another node since the last packet.
    std::array<std::atomic<double>, 3> last_rad{};
    std::atomic<bool> told = false;
  };

  OpenTrackSample sample_;
  Placer placer_;
  Numbering numbering_;
  /// A sample's id comes of its source and its time, so it too is the same from any node.
  boost::uuids::name_generator_sha1 id_of_;
  std::shared_ptr<Stream> stream_ = std::make_shared<Stream>();
};

boost::uuids::uuid source_id_of(const v1::Output& output) try {
  if (output.source_id().empty()) return boost::uuids::random_generator()();
  constexpr std::string_view kUrn = "urn:uuid:";
  const std::string text = boost::to_lower_copy(output.source_id());
  return boost::uuids::string_generator()(text.substr(text.starts_with(kUrn) ? kUrn.size() : 0));
} catch (const std::runtime_error&) {
  throw InvalidInput("source_id", in_quotes(output.source_id()) +
                                      " is not a UUID, which is 32 hexadecimal digits as 8-4-4-4-12");
}

}  // namespace

std::unique_ptr<PacketEncoder> opentrack_encoder(v1::Output& output, const Placer& placer,
                                                 Numbering numbering) {
  check_range(output.camera_id(), 1, 200, "camera_id");
  if (!output.zoom().empty() || !output.focus().empty()) {
    throw InvalidInput(output.zoom().empty() ? "focus" : "zoom",
                       "is for FreeD; OpenTrackIO carries the lens in millimetres and metres");
  }
  output.set_source_id(to_string(source_id_of(output)));
  return std::make_unique<OpenTrackEncoder>(output, placer, numbering);
}

}  // namespace camrail
