#include "server/doors/http/routes.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>

#include "camrail/v1/camrail.pb.h"

namespace camrail {
namespace {

constexpr auto kRoutes = std::to_array<Route>({
    {"GET", "hello", "hello"},
    {"GET", "status", "get_status"},
    {"GET", "cluster", "get_cluster"},

    {"GET", "rails", "list_rails"},
    {"PUT", "rails/*", "put_rail", "rail.name", "rail", "info"},
    {"GET", "rails/*", "get_rail", "name", "", "rail", "whole"},
    {"DELETE", "rails/*", "delete_rail", "name"},
    {"GET", "rails/*/info", "get_rail", "name", "", "info", "info_only"},
    {"POST", "rails/*/edit", "edit_rail", "name", "", "info"},
    {"GET", "rails/*/polyline", "flatten_rail", "rail"},
    {"GET", "rails/*/bezier", "export_bezier", "rail"},
    {"POST", "rails/*/process", "process_rail", "rail"},

    {"GET", "sequences", "list_sequences"},
    {"PUT", "sequences/*", "put_sequence", "sequence.name", "sequence", "info"},
    {"GET", "sequences/*", "get_sequence", "name", "", "sequence"},
    {"DELETE", "sequences/*", "delete_sequence", "name"},
    {"GET", "sequences/*/info", "get_sequence", "name", "", "info"},
    {"POST", "sequences/*/edit", "edit_rail", "name", "", "sequence"},

    {"GET", "rails|sequences/*/frame", "sample", "rail", "playhead"},
    {"POST", "rails|sequences/*/frames", "sample_batch", "rail"},
    {"GET", "rails|sequences/*/check", "check_rail", "rail"},
    {"GET", "rails|sequences/*/revisions", "list_revisions", "name"},
    {"POST", "rails|sequences/*/label", "label_revision", "name"},
    {"POST", "rails|sequences/*/revert", "revert", "name"},
    {"GET", "rails|sequences/*/notes", "list_notes", "name"},
    {"POST", "rails|sequences/*/notes", "add_note", "name", "note"},
    {"DELETE", "rails|sequences/*/notes", "remove_note", "name"},

    {"GET", "playbacks", "list_playbacks"},
    {"PUT", "playbacks/*", "create_playback", "name"},
    {"GET", "playbacks/*", "get_playback", "playback"},
    {"DELETE", "playbacks/*", "delete_playback", "playback"},
    {"POST", "playbacks/*/play", "command", "playback", "commands.play"},
    {"POST", "playbacks/*/pause", "command", "playback", "commands.pause"},
    {"POST", "playbacks/*/stop", "command", "playback", "commands.stop"},
    {"POST", "playbacks/*/seek", "command", "playback", "commands.seek"},
    {"POST", "playbacks/*/step", "command", "playback", "commands.step"},
    {"POST", "playbacks/*/configure", "command", "playback", "commands.configure"},
    {"POST", "playbacks/*/command", "command", "playback"},
    {"POST", "playbacks/*/cancel", "cancel", "playback"},
    {"POST", "playbacks/*/drive", "drive", "playback"},
    {"POST", "playbacks/*/nudge", "nudge", "playback"},
    {"GET", "playbacks/*/takes", "list_takes", "playback"},
    {"DELETE", "playbacks/*/takes", "remove_take", "playback"},
    {"POST", "playbacks/*/circle", "circle_take", "playback"},
    {"GET", "playbacks/*/take", "read_take", "playback"},

    {"GET", "timecode", "get_house_time"},
    {"POST", "timecode", "report_timecode"},

    {"GET", "outputs", "list_outputs"},
    {"POST", "outputs", "add_output", "", "output"},
    {"POST", "outputs/*", "set_output", "output.name"},
    {"DELETE", "outputs/*", "remove_output", "name"},

    {"PUT", "set", "put_set", "", "glb"},
    {"GET", "set", "get_set", "", "", "glb", "whole"},
    {"DELETE", "set", "put_set"},

    {"POST", "calls/*", ""},
});

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [separator](char c) { return c == separator; });
}

/// The name in the target, if it fits the route's path.
std::optional<std::string> fit(const Route& route, const Target& target) {
  const std::vector<std::string> pattern = split("v1/" + std::string(route.path), '/');
  if (pattern.size() != target.segments.size()) return std::nullopt;
  std::string name;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == "*") {
      name = target.segments[i];
    } else if (std::ranges::count(split(pattern[i], '|'), target.segments[i]) == 0) {
      return std::nullopt;
    }
  }
  return name;
}

/// The route for any request of the envelope, named in the path.
std::optional<RouteMatch> match_call(const std::string& call, const Target& target) {
  const auto* field = v1::ClientMessage::descriptor()->FindFieldByName(call);
  if (field == nullptr || field->message_type() == nullptr) return std::nullopt;
  return RouteMatch{{"POST", "", field->name()}, "", target.query};
}

}  // namespace

std::optional<RouteMatch> find_route(std::string_view method, const Target& target) {
  for (const Route& route : kRoutes) {
    if (route.method != method) continue;
    const auto name = fit(route, target);
    if (name) return route.call.empty() ? match_call(*name, target) : RouteMatch{route, *name, target.query};
  }
  return std::nullopt;
}

std::string methods_of(const Target& target) {
  std::string methods;
  for (const char* method : {"GET", "PUT", "POST", "DELETE"}) {
    if (find_route(method, target)) methods.append(methods.empty() ? "" : ", ").append(method);
  }
  return methods;
}

}  // namespace camrail
