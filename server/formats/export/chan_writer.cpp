#include <fmt/format.h>

#include <glm/trigonometric.hpp>

#include "camrail/wire/convert.hpp"
#include "server/formats/export/euler_track.hpp"
#include "server/formats/export/frame_writer.hpp"

namespace camrail {
namespace {

class ChanWriter final : public FrameWriter {
 public:
  ChanWriter(std::ostream& out, const ChanLayout& layout)
      : out_(out), angles_(layout.rotation_order), frame_number_(layout.first_frame) {}

  void add(const v1::Frame& frame) override {
    const v1::Vec3& at = frame.position();
    const Vec3 turn = glm::degrees(angles_.next(to_quat(frame.orientation())));
    // No header, comment or exponent: the format has no specification that promises a reader takes them.
    const std::array cells{at.x(), at.y(), at.z(), turn.x, turn.y, turn.z, frame.vertical_fov_deg()};
    out_ << fmt::format("{}\t{:.9f}\n", frame_number_++, fmt::join(cells, "\t"));
  }

 private:
  std::ostream& out_;
  EulerTrack angles_;
  std::int64_t frame_number_;
};

}  // namespace

std::unique_ptr<FrameWriter> chan_writer(std::ostream& out, const ChanLayout& layout) {
  return std::make_unique<ChanWriter>(out, layout);
}

}  // namespace camrail
