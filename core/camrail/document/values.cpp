#include "camrail/document/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "camrail/playback/checks.hpp"
#include "camrail/playback/cue.hpp"

namespace camrail {
namespace {

template <typename Enum>
Enum required_enum(std::int64_t number, Enum last, const char* field) {
  if (number == 0) throw InvalidInput(field, "has the unknown value 0");
  return *enum_numbered(number, last, field);
}

/// The fields of a vector or a quaternion count from 1.
void read_tuple(const Fields& tuple, std::span<double> out) {
  for (std::uint32_t i = 0; i < out.size(); ++i) out[i] = tuple.real(i + 1);
}

}  // namespace

std::optional<Vec3> read_vector(const Fields& holder, std::uint32_t number) {
  if (!holder.has(number)) return std::nullopt;
  std::array<double, 3> parts{};
  read_tuple(holder.message(number), parts);
  return Vec3{parts[0], parts[1], parts[2]};
}

std::optional<Quat> read_quaternion(const Fields& holder, std::uint32_t number) {
  if (!holder.has(number)) return std::nullopt;
  std::array<double, 4> parts{};
  read_tuple(holder.message(number), parts);
  return Quat{parts[3], parts[0], parts[1], parts[2]};
}

FrameRate grid_rate_of(std::uint32_t numerator, std::uint32_t denominator, const char* field) {
  constexpr std::int64_t kMaxPerSecond = 1000;
  const std::int64_t frames = numerator;
  const std::int64_t seconds = std::max<std::int64_t>(denominator, 1);
  const std::optional<FrameRate> ratio = FrameRate::from_ratio(frames, seconds);
  if (!ratio || frames < seconds || frames > kMaxPerSecond * seconds) {
    throw InvalidInput(field, fmt::format("is {}/{}; it must be from 1 to {} a second, in terms below 2^31",
                                          frames, seconds, kMaxPerSecond));
  }
  return *ratio;
}

std::optional<FrameRate> read_frame_rate(const Fields& holder, std::uint32_t number, const char* field) {
  if (!holder.has(number)) return std::nullopt;
  const Fields rate = holder.message(number);
  return grid_rate_of(static_cast<std::uint32_t>(rate.natural(schema::FrameRate::kNumerator)),
                      static_cast<std::uint32_t>(rate.natural(schema::FrameRate::kDenominator)), field);
}

Encoder encode(FrameRate rate) {
  return Encoder()
      .integer(schema::FrameRate::kNumerator, rate.numerator())
      .integer(schema::FrameRate::kDenominator, rate.denominator());
}

HandPtr read_hand(const Fields& holder, std::uint32_t number) {
  using G = schema::Glide;
  if (!holder.has(number)) return nullptr;
  const auto hand = std::make_shared<Hand>();
  holder.each(number, [&](const WireValue& entry) {
    const Fields glide(entry.bytes);
    if (glide.natural(G::kPart) >= hand->size()) throw InvalidInput("nudge.part", "is not known here");
    (*hand)[static_cast<std::size_t>(glide.natural(G::kPart))] = {
        glide.integer(G::kStartNs), glide.integer(G::kGlideNs), glide.real(G::kFrom), glide.real(G::kSpeed),
        glide.real(G::kTo)};
  });
  return hand;
}

Leg read_leg(const Fields& leg, std::size_t versions) {
  using L = schema::Leg;
  using R = schema::RunUp;
  const Fields run_up = leg.message(L::kRunUp);
  if (leg.natural(L::kVersion) >= versions)
    throw InvalidInput("version", "is not one of the state's versions");
  if (!(leg.real(L::kInS) <= leg.real(L::kOutS))) throw InvalidInput("in_s", "is not up to out_s");
  const std::optional<FrameRate> rate = read_frame_rate(leg, L::kFrameRate, "frame_rate");
  return {.start_ns = leg.integer(L::kStartNs),
          .mode = required_enum(leg.integer(L::kMode), PlaybackMode::kDriven, "mode"),
          .time_s = leg.real(L::kTimeS),
          .rate = leg.real(L::kRate),
          .brake_ns = leg.integer(L::kBrakeNs),
          .in_s = leg.real(L::kInS),
          .out_s = leg.real(L::kOutS),
          .loop = required_enum(leg.integer(L::kLoop), Loop::kPingPong, "loop"),
          .cut = leg.natural(L::kCut),
          .lap = leg.integer(L::kLap),
          .timecode = rate ? std::optional(make_timecode(*rate, std::string(leg.text(L::kStartTimecode))))
                           : std::nullopt,
          .age_ns = leg.integer(L::kAgeNs),
          .hand = read_hand(leg, L::kNudge),
          .run_up = {run_up.real(R::kRate), run_up.integer(R::kRampNs), run_up.integer(R::kEndNs)}};
}

CameraFrame read_frame(const Fields& frame) {
  using F = schema::Frame;
  using C = CameraFrame;
  static constexpr std::pair<std::uint32_t, double C::*> kNumbers[]{
      {F::kTimeS, &C::time_s},
      {F::kDistanceM, &C::distance_m},
      {F::kFraction, &C::fraction},
      {F::kParameter, &C::parameter},
      {F::kBankDeg, &C::bank_deg},
      {F::kRollDeg, &C::roll_deg},
      {F::kCurvaturePerM, &C::curvature_per_m},
      {F::kSpeedMps, &C::speed_mps},
      {F::kDerivativeLengthM, &C::derivative_length_m},
      {F::kPanDeg, &C::pan_deg},
      {F::kTiltDeg, &C::tilt_deg},
      {F::kCameraRollDeg, &C::camera_roll_deg},
      {F::kFocalLengthMm, &C::focal_length_mm},
      {F::kFocusDistanceM, &C::focus_distance_m},
      {F::kFStop, &C::f_stop},
      {F::kSensorWidthMm, &C::sensor_width_mm},
      {F::kSensorHeightMm, &C::sensor_height_mm},
      {F::kHorizontalFovDeg, &C::horizontal_fov_deg},
      {F::kVerticalFovDeg, &C::vertical_fov_deg}};
  CameraFrame out{};
  for (const auto& [number, member] : kNumbers) out.*member = frame.real(number);
  read_tuple(frame.message(F::kPosition), out.position);
  read_tuple(frame.message(F::kOrientation), out.orientation);
  read_tuple(frame.message(F::kTangent), out.tangent);
  read_tuple(frame.message(F::kUp), out.up);
  read_tuple(frame.message(F::kRight), out.right);
  const Fields shot = frame.message(F::kShot);
  out.shot = frame.has(F::kShot) ? static_cast<std::int32_t>(shot.natural(schema::ShotPlace::kIndex)) : -1;
  out.shot_time_s = shot.real(schema::ShotPlace::kTimeS);
  out.shot_weight = shot.real(schema::ShotPlace::kWeight);
  out.frame_number = frame.integer(F::kFrameNumber);
  out.tick = frame.integer(F::kTick);
  out.server_time_ns = frame.integer(F::kServerTimeNs);
  out.cut = frame.natural(F::kCut);
  out.revision = frame.natural(F::kRevision);
  out.space = static_cast<camrail_space>(frame.natural(F::kSpace));
  cut_to(frame.text(F::kTimecode), sizeof out.timecode - 1).copy(out.timecode, sizeof out.timecode);
  return out;
}

Fault read_fault(const Fields& error) {
  using E = schema::Error;
  return {static_cast<int>(error.natural(E::kCode)), std::string(error.text(E::kReason)),
          std::string(error.text(E::kMessage)), std::string(error.text(E::kField))};
}

}  // namespace camrail
