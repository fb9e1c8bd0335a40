#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "camrail/v1/camrail.pb.h"

namespace camrail::test {

/// A straight rail from the origin along +Y, at 1 m/s, so that y, distance and time are all equal.
v1::Rail line_rail(const std::string& name, double length_m, int points = 2);

v1::Playhead at_distance(double metres);
v1::Playhead at_fraction(double share);

v1::ClientMessage put_request(const v1::Rail& rail, std::uint64_t id = 1);
v1::ClientMessage sample_request(const std::string& rail, const v1::Playhead& playhead, std::uint64_t id = 1);
v1::ClientMessage batch_request(const std::string& rail, int playheads, std::uint64_t id = 1);

/// The `ApiError` that `action` throws. If it throws none, the reason is empty.
v1::Error error_of(const std::function<void()>& action);

}  // namespace camrail::test
