#include "server/cli/limit_options.hpp"

#include <array>

namespace camrail::cli {
namespace {

constexpr std::size_t kGiB = std::size_t{1} << 30U;
constexpr std::size_t kPlenty = 1'000'000;
constexpr std::size_t kHour = 3600;

struct LimitOption {
  Option option;
  std::size_t Limits::*limit;
  std::size_t least;
  std::size_t most;
};

// Three cannot be raised: accuracy rests on the coordinates, an answer's size on the playheads, and the grid
// of ticks on the rate.
constexpr std::array kLimitOptions{
    LimitOption{{"--max-message-bytes", "N", "Of one request as protobuf; default 16 MiB"},
                &Limits::message_bytes,
                1024,
                kGiB},
    LimitOption{
        {"--max-json-bytes", "N", "Of one request as JSON; default 64 MiB"}, &Limits::json_bytes, 1024, kGiB},
    LimitOption{{"--max-unauthenticated-bytes", "N", "Of the hello that brings a token; default 4096"},
                &Limits::unauthenticated_bytes,
                1024,
                32768},
    LimitOption{{"--max-points", "N", "In a rail; default 100000"}, &Limits::points_per_rail, 2, 1'000'000},
    LimitOption{{"--max-coordinate-m", "N", "Of a point; default and most 10000000"},
                &Limits::coordinate_m,
                1,
                Limits{}.coordinate_m},
    LimitOption{{"--max-rails", "N", "Default 10000"}, &Limits::rails, 0, kPlenty},
    LimitOption{{"--max-rail-memory-bytes", "N", "For rails and all else that clients bring; default 2 GiB"},
                &Limits::rail_memory_bytes,
                0,
                1024 * kGiB},
    LimitOption{{"--max-playheads", "N", "In one request; default and most 4096"},
                &Limits::playheads_per_request,
                1,
                Limits{}.playheads_per_request},
    LimitOption{{"--max-sequences", "N", "Default 1000"}, &Limits::sequences, 0, kPlenty},
    LimitOption{{"--max-playbacks", "N", "Created ones; default 1000"}, &Limits::playbacks, 0, kPlenty},
    LimitOption{{"--max-outputs", "N", "Default 64"}, &Limits::outputs, 0, 1000},
    LimitOption{{"--max-connections", "N", "Over all doors; default 4096"}, &Limits::connections, 1, kPlenty},
    LimitOption{{"--max-subscriptions", "N", "On one connection; default 256"},
                &Limits::subscriptions_per_connection,
                0,
                kPlenty},
    LimitOption{{"--max-rate-hz", "N", "Of a subscription; default and most 1000"},
                &Limits::rate_hz,
                1,
                Limits{}.rate_hz},
    LimitOption{{"--max-distinct-frames", "N", "A second, worked out for all subscriptions; default 72000"},
                &Limits::distinct_frames,
                0,
                1000 * kPlenty},
    LimitOption{{"--max-sent-frames", "N", "A second, sent to all subscriptions; default 240000"},
                &Limits::sent_frames,
                0,
                1000 * kPlenty},
    LimitOption{{"--max-unsent-bytes", "N", "Stop reading a client with this much unsent; default 1 MiB"},
                &Limits::unsent_bytes,
                1024,
                kGiB},
    LimitOption{{"--max-backlog-bytes", "N", "Close a client with this much unsent; default 16 MiB"},
                &Limits::backlog_bytes,
                1024,
                kGiB},
    LimitOption{{"--greeting-timeout-s", "N", "For a handshake or a first message; default 10"},
                &Limits::greeting_s,
                1,
                kHour},
    LimitOption{{"--message-timeout-s", "N", "For a message to come whole; default 60"},
                &Limits::message_s,
                1,
                kHour},
    LimitOption{{"--stuck-timeout-s", "N", "For a subscriber to take a frame; default 10"},
                &Limits::stuck_s,
                1,
                kHour},
    LimitOption{
        {"--work-timeout-s", "N", "For a request to be served; default 120"}, &Limits::work_s, 1, kHour},
};

}  // namespace

Command with_limit_options(Command command) {
  for (const LimitOption& setting : kLimitOptions) command.options.push_back(setting.option);
  return command;
}

Limits read_limits(const Arguments& arguments) {
  Limits limits;
  for (const LimitOption& setting : kLimitOptions) {
    if (const auto value = arguments.integer(setting.option, setting.least, setting.most))
      limits.*setting.limit = *value;
  }
  return limits;
}

}  // namespace camrail::cli
