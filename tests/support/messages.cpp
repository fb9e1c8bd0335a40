#include "tests/support/messages.hpp"

#include "camrail/wire/api_error.hpp"

namespace camrail::test {

v1::Rail line_rail(const std::string& name, double length_m, int points) {
  v1::Rail rail;
  rail.set_name(name);
  rail.set_curve(v1::CURVE_LINEAR);
  for (int i = 0; i < points; ++i) rail.add_points()->mutable_position()->set_y(length_m * i / (points - 1));
  return rail;
}

v1::Playhead at_distance(double metres) {
  v1::Playhead playhead;
  playhead.set_distance_m(metres);
  return playhead;
}

v1::Playhead at_fraction(double share) {
  v1::Playhead playhead;
  playhead.set_fraction(share);
  return playhead;
}

v1::ClientMessage put_request(const v1::Rail& rail, std::uint64_t id) {
  v1::ClientMessage request;
  request.set_id(id);
  *request.mutable_put_rail()->mutable_rail() = rail;
  return request;
}

v1::ClientMessage sample_request(const std::string& rail, const v1::Playhead& playhead, std::uint64_t id) {
  v1::ClientMessage request;
  request.set_id(id);
  request.mutable_sample()->set_rail(rail);
  *request.mutable_sample()->mutable_playhead() = playhead;
  return request;
}

v1::ClientMessage batch_request(const std::string& rail, int playheads, std::uint64_t id) {
  v1::ClientMessage request;
  request.set_id(id);
  request.mutable_sample_batch()->set_rail(rail);
  for (int i = 0; i < playheads; ++i)
    *request.mutable_sample_batch()->add_playheads() = at_fraction(1.0 * i / playheads);
  return request;
}

v1::Error error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const ApiError& refusal) {
    return refusal.error();
  }
  return {};
}

}  // namespace camrail::test
