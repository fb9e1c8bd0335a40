#pragma once

#include <string>
#include <string_view>

#include "camrail/client/client.hpp"
#include "camrail/client/follower.hpp"
#include "tests/support/process.hpp"
#include "tests/wire/helpers.hpp"

namespace camrail::test {

inline v1::ServerMessage ask(Client& client, std::string_view json) {
  return client.call(from_json<v1::ClientMessage>(json));
}

/// `commands` is a JSON list, for the playback "take".
inline v1::CommandResponse command_take(Client& client, const std::string& commands) {
  return ask(client, R"({"command": {"playback": "take", "commands": )" + commands + "}}").command();
}

/// A curved and banked rail that lasts 1,000 s.
inline v1::Rail winding_rail(const std::string& name, int height_m) {
  v1::Rail rail = from_json(R"({"points": [[0, 0, 2], [900, 400, 40], [1500, -300, 9], [2500, 0, 80]],
                                "timing": {"duration_s": 1000}})");
  rail.set_name(name);
  rail.mutable_points(0)->mutable_position()->set_z(height_m);
  return rail;
}

/// Waits until `follower` has that change or a later one, and has loaded what it can.
inline bool catches_up(const Follower& follower, std::uint64_t change) {
  return eventually([&] {
    const auto state = follower.state();
    return state && state->change() >= change && !follower.status().loading;
  });
}

}  // namespace camrail::test
