// Chooses a scene's camera, and times its keys.

#include "server/formats/import/scene.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/formats/import/follow.hpp"
#include "server/formats/import/frame_grid.hpp"
#include "server/formats/import/rig.hpp"

namespace camrail::importing {
namespace {

std::string node_label(const Scene& scene, int node) {
  return scene.nodes[node].name.empty() ? std::to_string(node) : scene.nodes[node].name;
}

bool is_animated(const Scene& scene, int node) {
  const SceneNode& own = scene.nodes[node];
  return std::ranges::any_of(std::array{node, own.target, own.up_target}, [&](int part) {
    return std::ranges::any_of(lineage(scene, part), [&](int i) { return scene.nodes[i].is_keyed; });
  });
}

int only_one(const Scene& scene, const std::set<int>& found, std::string_view what) {
  if (found.size() == 1) return *found.begin();
  std::vector<std::string> names;
  names.reserve(found.size());
  for (const int node : found) names.push_back(node_label(scene, node));
  refuse("{}: {}; choose one with --object", what, list_names(names));
}

/// The one animated camera; or else the one animated node with no animated descendant; or else the one
/// camera.
int choose_node(const Scene& scene, Reading& reading) {
  std::set<int> cameras;
  std::set<int> still;
  std::set<int> plain;
  std::set<int> carriers;
  for (int node = 0; node < std::ssize(scene.nodes); ++node) {
    const bool is_camera = scene.nodes[node].is_camera;
    if (!is_camera && !scene.nodes[node].is_keyed) continue;
    checkpoint();
    (is_camera ? (is_animated(scene, node) ? cameras : still) : plain).insert(node);
    const std::vector<int> nodes = lineage(scene, node);
    carriers.insert(nodes.begin() + 1, nodes.end());
  }
  if (!cameras.empty()) return only_one(scene, cameras, "several cameras are animated");
  std::erase_if(plain, [&](int node) { return carriers.contains(node); });
  if (!plain.empty()) {
    if (!still.empty())
      reading.note("warning: left out the camera {}, which does not move",
                   in_quotes(node_label(scene, *still.begin())));
    return only_one(scene, plain, "several nodes are animated");
  }
  if (!still.empty()) return only_one(scene, still, "there are several cameras, and none is animated");
  refuse(
      "there is no camera, and no node is animated; export with cameras and animation turned on, or name a "
      "node with --object");
}

/// The node of that name or, if it is no camera but carries just one, that camera.
int named_node(const Scene& scene, const std::string& wanted) {
  std::vector<std::string> names;
  names.reserve(scene.nodes.size());
  for (const SceneNode& node : scene.nodes) {
    // The last part of a path will do.
    const bool is_leaf = node.name.starts_with('/') && node.name.ends_with("/" + wanted);
    names.push_back(is_leaf ? wanted : node.name);
  }
  const int named = find_named(names, wanted, "node");
  std::set<int> cameras;
  for (int node = 0; node < std::ssize(scene.nodes) && !scene.nodes[named].is_camera; ++node) {
    if (scene.nodes[node].is_camera && std::ranges::count(lineage(scene, node), named) != 0)
      cameras.insert(node);
  }
  return cameras.empty() ? named : only_one(scene, cameras, in_quotes(wanted) + " carries several cameras");
}

std::vector<double> merged_keys_s(std::span<Track* const> tracks, double frame_s) {
  constexpr double kNearS = 1e-6;
  std::vector<double> keys;
  for (const Track* track : tracks) {
    for (std::size_t key = 0; key < track->times_s.size(); ++key) {
      checkpoint(sizeof(double));
      const auto recorded = [&](const Track* one, double side) {
        return one->change_at(track->times_s[key] + side * kNearS, frame_s) == Track::Change::kRecorded;
      };
      // Between a recording's frames, only its chord is known, and a point there would make a dent.
      if (track->steps_at(key) || recorded(track, -1) || recorded(track, 1) ||
          std::ranges::none_of(tracks, [&](const Track* other) {
            return recorded(other, -1) && recorded(other, 1) &&
                   !std::ranges::binary_search(other->times_s, track->times_s[key]);
          })) {
        keys.push_back(track->times_s[key]);
      }
    }
  }
  std::ranges::sort(keys);
  // Of two keys that only rounding parts, the later is past any step at either.
  const auto first =
      std::unique(keys.rbegin(), keys.rend(), [](double later, double key) { return later - key < kNearS; });
  keys.erase(keys.begin(), first.base());
  return keys;
}

/// Counts the keys' times from the first, and puts those that rounding has moved off a frame back on it.
void start_at_zero(std::span<Track* const> tracks, Reading& reading) {
  constexpr double kNearFrames = 1e-3;
  if (!reading.rate) snap_to_frames(tracks);
  double start_s = tracks.empty() ? 0 : HUGE_VAL;
  for (const Track* track : tracks) start_s = std::min(start_s, track->times_s.front());
  if (start_s != 0) reading.note("time 0 is the file's {:g} s", start_s);
  for (Track* track : tracks) {
    std::vector<double>& times_s = track->times_s;
    for (double& time_s : times_s) time_s -= start_s;
    for (std::size_t key = 0; key < times_s.size() && reading.rate; ++key) {
      const double frame_s = reading.rate->time_s(1);
      const double snapped_s =
          std::round(times_s[key] / frame_s) * reading.rate->denominator() / reading.rate->numerator();
      const bool in_order = (key == 0 || snapped_s > times_s[key - 1]) &&
                            (key + 1 == times_s.size() || snapped_s < times_s[key + 1]);
      if (in_order && std::abs(snapped_s - times_s[key]) < kNearFrames * frame_s) times_s[key] = snapped_s;
    }
  }
  if (!reading.rate && !tracks.empty()) {
    const auto keys = [](const Track* track) { return track->times_s.size(); };
    reading.rate = rate_of_frames(std::ranges::max(tracks, {}, keys)->times_s, 1e-6);
  }
  if (reading.rate && !reading.first_frame) reading.first_frame = start_s / reading.rate->time_s(1);
}

}  // namespace

int find_named(const std::vector<std::string>& names, const std::string& wanted, std::string_view kind) {
  if (std::ranges::count(names, wanted) > 1)
    refuse("several {}s are called {}; give its number, from 0", kind, in_quotes(wanted));
  const auto found = std::ranges::find(names, wanted);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::to_string(i) == wanted) return static_cast<int>(i);
    labels.push_back(names[i].empty() ? std::to_string(i) : names[i]);
  }
  refuse("no {} is called {}; there are: {}", kind, in_quotes(wanted), list_names(labels));
}

void read_scene(const Scene& scene, Reading& reading) {
  const ImportOptions& options = reading.options;
  const int node = options.object.empty() ? choose_node(scene, reading) : named_node(scene, options.object);
  const std::string name = in_quotes(node_label(scene, node));
  if (name != in_quotes(options.object)) reading.note("took the node {} (--object)", name);
  if (!scene.nodes[node].is_camera && options.camera == nullptr)
    reading.note(
        "assumed that the node, which is no camera, looks along its own -Z with +Y up (--file-camera)");
  reading.spec.space = scene.space;
  reading.spec.bank.gain = 0;
  Rig rig(scene, node, name, reading);
  const std::vector<Track*> tracks = rig.tracks();
  start_at_zero(tracks, reading);
  rig.set_lens(reading.spec.lens);

  // The margin takes in 23.976 for 24, and times that were rounded.
  const double frame_s = 1.02 * reading.frame_rate().time_s(1);
  // A keyed track beside a recorded one is sampled with it.
  const auto is_recording_at = [&](double time_s) {
    const auto any = [&](Track::Change change) {
      return std::ranges::any_of(
          tracks, [&](const Track* track) { return track->change_at(time_s, frame_s) == change; });
    };
    return any(Track::Change::kRecorded) || !any(Track::Change::kKeyed);
  };
  Move move{merged_keys_s(tracks, frame_s), [&](double time_s) { return rig.at(time_s); }, is_recording_at};
  if (move.keys_s.size() < 2) {
    reading.note("warning: {} is not animated, so it stands still for 1 s", name);
    move.keys_s = {0, 1};
  }
  follow(move, reading);
}

}  // namespace camrail::importing
