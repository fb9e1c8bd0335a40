#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <nlohmann/json.hpp>

#include "camrail/rail/invalid_input.hpp"
#include "server/formats/import/rotation.hpp"
#include "server/formats/import/text.hpp"
#include "server/formats/tracking/opentrackio.hpp"
#include "server/formats/tracking/opentrackio_frame.hpp"

namespace camrail {
namespace {

using Json = nlohmann::json;

constexpr std::int64_t kMost32 = std::numeric_limits<std::uint32_t>::max();

[[noreturn]] void refuse_depth() { throw InvalidInput("", "the OpenTrackIO sample is nested too deeply"); }

/// A first pass that bounds the depth, as the CBOR reader recurses.
class DepthCheck final : public Json::json_sax_t {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool key(string_t& /*value*/) override { return true; }
  bool start_object(std::size_t size) override { return start_array(size); }
  bool end_object() override { return end_array(); }

  bool start_array(std::size_t /*size*/) override {
    constexpr int kDeepest = 32;
    if (++depth_ > kDeepest) refuse_depth();
    return true;
  }

  bool end_array() override {
    --depth_;
    return true;
  }

  bool parse_error(std::size_t at, const std::string& /*token*/, const Json::exception& /*error*/) override {
    throw InvalidInput("", fmt::format("the OpenTrackIO payload is malformed at byte {}", at));
  }

 private:
  int depth_ = 0;
};

Json parse(const OpenTrackFrame& frame) {
  const bool cbor = frame.encoding == OpenTrackFrame::Encoding::kCbor;
  // The reader also recurses, unseen, at each byte that opens a string of indefinite length.
  constexpr std::ptrdiff_t kMostOpenings = 512;
  if (cbor && std::ranges::count_if(frame.payload, [](char byte) { return byte == 0x5F || byte == 0x7F; }) >
                  kMostOpenings)
    refuse_depth();
  DepthCheck check;
  Json::sax_parse(frame.payload, &check, cbor ? Json::input_format_t::cbor : Json::input_format_t::json);
  try {
    return cbor ? Json::from_cbor(frame.payload) : Json::parse(frame.payload);
  } catch (const Json::exception&) {
    throw InvalidInput("", "the OpenTrackIO payload is malformed");
  }
}

/// A value that may be absent, and its place in the sample. A null counts as absent.
class Node {
 public:
  Node(const Json* value, std::string path)
      : value_(value != nullptr && value->is_null() ? nullptr : value), path_(std::move(path)) {}

  explicit operator bool() const { return value_ != nullptr; }

  Node operator[](const char* key) const {
    const std::string path = path_.empty() ? key : path_ + "." + key;
    if (!is(&Json::is_object, "an object")) return {nullptr, path};
    const auto found = value_->find(key);
    return {found == value_->end() ? nullptr : &*found, path};
  }

  std::size_t size() const { return is(&Json::is_array, "a list") ? value_->size() : 0; }
  Node item(std::size_t i) const { return {&(*value_)[i], fmt::format("{}[{}]", path_, i)}; }

  std::optional<double> number() const {
    if (!is(&Json::is_number, "a number")) return std::nullopt;
    if (!std::isfinite(value_->get<double>())) refuse("finite");
    return value_->get<double>();
  }

  /// Senders write 0 for a lens value that they do not know.
  std::optional<double> positive() const { return number().value_or(0) > 0 ? number() : std::nullopt; }

  /// `most` is below 2^53.
  std::optional<std::int64_t> whole(std::int64_t most) const {
    const std::optional<double> value = number();
    if (!value) return std::nullopt;
    if (*value < 0 || *value > static_cast<double>(most) || *value != std::floor(*value))
      refuse(fmt::format("a whole number from 0 to {}", most));
    return static_cast<std::int64_t>(*value);
  }

  bool flag() const { return is(&Json::is_boolean, "true or false") && value_->get<bool>(); }
  std::string text() const { return is(&Json::is_string, "text") ? value_->get<std::string>() : ""; }

  [[noreturn]] void refuse(const std::string& rule) const { throw InvalidInput(path_, "must be " + rule); }

 private:
  /// False if absent. Refuses a value of another type.
  bool is(bool (Json::*test)() const noexcept, const char* type) const {
    if (value_ != nullptr && !(value_->*test)()) refuse(type);
    return value_ != nullptr;
  }

  const Json* value_;
  std::string path_;
};

std::optional<std::uint32_t> read_source_number(const Node& node) {
  // The schema allows more, but the transport has consumers discard the rest.
  constexpr std::int64_t kLastSource = 200;
  const std::optional<std::int64_t> number = node.whole(kMost32);
  if (number && (*number == 0 || *number > kLastSource))
    node.refuse(fmt::format("from 1 to {}, not {}", kLastSource, *number));
  return number;
}

std::optional<FrameRate> read_rate(const Node& node) {
  return FrameRate::from_ratio(node["num"].whole(kMost32).value_or(0),
                               node["denom"].whole(kMost32).value_or(1));
}

std::optional<std::int64_t> read_time_ns(const Node& node) {
  constexpr std::int64_t kSecondNs = 1'000'000'000;
  // In the year 2255, short of where nanoseconds overflow.
  constexpr std::int64_t kLatestS = 9'000'000'000;
  const auto seconds = node["seconds"].whole(kLatestS);
  if (!seconds) return std::nullopt;
  return *seconds * kSecondNs + node["nanoseconds"].whole(kMost32).value_or(0);
}

std::optional<OpenTrackSample::Label> read_timecode(const Node& node) {
  const std::optional<FrameRate> rate = read_rate(node["frameRate"]);
  if (!rate) return std::nullopt;
  const auto part = [&](const char* key, std::int64_t most) { return node[key].whole(most).value_or(0); };
  return OpenTrackSample::Label{
      fmt::format("{:02}:{:02}:{:02}{}{:02}", part("hours", 23), part("minutes", 59), part("seconds", 59),
                  node["dropFrame"].flag() ? ';' : ':', part("frames", 999)),
      *rate, static_cast<std::uint32_t>(part("subFrame", kMost32))};
}

Vec3 read_vector(const Node& node, double absent) {
  return {node["x"].number().value_or(absent), node["y"].number().value_or(absent),
          node["z"].number().value_or(absent)};
}

TrackedPose read_transform(const Node& node) {
  const Node rotation = node["rotation"];
  const auto angle = [&](const char* key) { return rotation[key].number().value_or(0); };
  return {read_vector(node["translation"], 0), {0 - angle("pan"), angle("tilt"), angle("roll")}};
}

/// Each transform is in the axes of the one before. A scale stretches the offsets after it, and turns
/// nothing.
TrackedPose read_chain(const Node& transforms) {
  // On its own, a transform keeps the whole turns in its angles.
  if (transforms.size() == 1) return read_transform(transforms.item(0));
  const Quat level = importing::from_head_angles(Space::kBlender, 0, 0, 0);
  Vec3 position_m{};
  Quat turn{1, 0, 0, 0};
  glm::dmat3 axes(1);
  for (std::size_t i = 0; i < transforms.size(); ++i) {
    const auto [offset_m, angles] = read_transform(transforms.item(i));
    const Quat own =
        importing::from_head_angles(Space::kBlender, angles.pan_deg, angles.tilt_deg, angles.roll_deg) *
        glm::conjugate(level);
    const Vec3 scale = read_vector(transforms.item(i)["scale"], 1);
    position_m += axes * offset_m;
    turn = turn * own;
    axes = axes * glm::mat3_cast(own);
    for (int axis = 0; axis < 3; ++axis) axes[axis] *= scale[axis];
  }
  if (!std::isfinite(position_m.x + position_m.y + position_m.z))
    transforms.refuse("a chain that ends at a finite position");
  return {position_m, head_angles(glm::normalize(turn * level))};
}

}  // namespace

bool is_plain_uuid(std::string_view id) noexcept {
  constexpr std::string_view kShape = "00000000-0000-0000-0000-000000000000";
  return std::ranges::equal(id, kShape, [](char letter, char shape) {
    return shape == '-' ? letter == '-'
                        : std::string_view("0123456789abcdef").find(letter) != std::string_view::npos;
  });
}

std::string plain_id(std::string_view id) {
  constexpr std::string_view kPrefix = "urn:uuid:";
  constexpr std::size_t kLongestId = 128;
  while (importing::lower_case(id.substr(0, kPrefix.size())) == kPrefix) id.remove_prefix(kPrefix.size());
  std::string plain;
  for (const char letter : id.substr(0, kLongestId)) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool safe = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    plain += safe ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  const std::string lowered = importing::lower_case(plain);
  return is_plain_uuid(lowered) ? lowered : plain.substr(0, kLongestId);
}

OpenTrackSample decode_opentrack(const OpenTrackFrame& frame) {
  if (!frame.is_whole()) throw InvalidInput("", "the datagram is only a segment of an OpenTrackIO sample");
  const Json json = parse(frame);
  if (!json.is_object()) throw InvalidInput("", "the OpenTrackIO payload is not an object");
  const Node root(&json, "");
  OpenTrackSample sample;
  sample.sample_id = plain_id(root["sampleId"].text());
  sample.source_id = plain_id(root["sourceId"].text());
  sample.source_number = read_source_number(root["sourceNumber"]);
  sample.has_pose = root["transforms"].size() > 0;
  if (sample.has_pose) sample.pose = read_chain(root["transforms"]);

  const Node timing = root["timing"];
  sample.sequence = timing["sequenceNumber"].whole(kMost32).value_or(frame.sequence);
  sample.states_sequence = static_cast<bool>(timing["sequenceNumber"]);
  sample.sample_rate = read_rate(timing["sampleRate"]);
  sample.time_ns = read_time_ns(timing["sampleTimestamp"]);
  sample.timecode = read_timecode(timing["timecode"]);

  const Node lens = root["lens"];
  sample.focal_length_mm = lens["pinholeFocalLength"].positive();
  sample.focus_distance_m = lens["focusDistance"].positive();
  sample.f_stop = lens["fStop"].positive();
  sample.t_stop = lens["tStop"].positive();
  sample.entrance_pupil_offset_m = lens["entrancePupilOffset"].number();
  sample.nominal_focal_length_mm = root["static"]["lens"]["nominalFocalLength"].positive();
  const Node sensor = root["static"]["camera"]["activeSensorPhysicalDimensions"];
  const auto width_mm = sensor["width"].positive();
  const auto height_mm = sensor["height"].positive();
  if (width_mm && height_mm) sample.sensor = {*width_mm, *height_mm};
  return sample;
}

}  // namespace camrail
