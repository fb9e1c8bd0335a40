#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <span>

#include "camrail/wire/api_error.hpp"
#include "server/formats/import/reading.hpp"
#include "server/formats/import/text.hpp"

namespace camrail::importing {
namespace {

/// A path may share its file with a whole set.
constexpr std::size_t kMostVertices = 5'000'000;
constexpr std::size_t kMostObjLineBytes = std::size_t{4} << 20U;

struct Vertex {
  Vec3 position;
  std::size_t line;
};

struct Edge {
  std::size_t from;
  std::size_t to;
  std::size_t line;
};

struct Object {
  std::string name;
  std::vector<Edge> edges;
};

struct ObjScene {
  std::vector<Vertex> vertices;
  /// Only those with edges.
  std::vector<Object> objects;
  bool has_surfaces = false;
};

Vec3 read_vertex(std::span<const std::string_view> words, std::size_t line) {
  if (words.size() < 3) refuse("line {}: a vertex needs x, y and z", line);
  Vec3 position{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double> value = parse_number(words[axis]);
    if (!value) refuse("line {}: {} is not a finite number", line, in_quotes(words[axis]));
    position[axis] = *value;
  }
  return position;
}

/// A negative number counts back from the latest of `count` vertices.
std::size_t read_index(std::string_view word, std::size_t count, std::size_t line) {
  const std::string_view digits = word.substr(0, word.find('/'));
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  const std::int64_t index = number < 0 ? static_cast<std::int64_t>(count) + number : number - 1;
  if (error != std::errc() || end != digits.end() || index < 0) {
    refuse("line {}: {} is not the number of a vertex", line, in_quotes(word));
  }
  return index;
}

/// The next statement, which a backslash carries on to the next line.
std::optional<std::string> next_statement(Lines& lines) {
  std::optional<std::string_view> line = lines.next();
  if (!line) return std::nullopt;
  std::string statement;
  for (; line && line->ends_with('\\') && !line->starts_with('#'); line = lines.next()) {
    statement.append(line->substr(0, line->size() - 1)).push_back(' ');
  }
  statement.append(line.value_or(""));
  if (statement.size() > kMostObjLineBytes)
    refuse("line {} has over {} bytes", lines.number(), kMostObjLineBytes);
  return statement;
}

ObjScene read_scene(std::string_view text) {
  ObjScene scene;
  std::map<std::string, std::size_t> numbers;
  std::string name;
  bool named_by_object = false;
  std::size_t edges = 0;
  Lines lines(text);
  while (const std::optional<std::string> statement = next_statement(lines)) {
    const std::vector<std::string_view> words = words_of(*statement);
    if (words.empty()) continue;
    const std::string keyword = lower_case(words.front());
    const auto rest = std::span(words).subspan(1);
    const std::size_t line = lines.number();
    if (keyword == "v") scene.vertices.push_back({read_vertex(rest, line), line});
    scene.has_surfaces = scene.has_surfaces || keyword == "f" || keyword == "curv" || keyword == "surf";
    if (keyword == "o" || (keyword == "g" && !named_by_object)) {
      name = trimmed(trimmed(*statement).substr(1));
      named_by_object = keyword == "o";
    }
    if (keyword == "l") {
      if (rest.size() < 2) refuse("line {}: a line needs two vertices", line);
      const auto [found, added] = numbers.try_emplace(name, scene.objects.size());
      if (added) scene.objects.push_back({name, {}});
      const auto index = [&](std::size_t i) { return read_index(rest[i], scene.vertices.size(), line); };
      for (std::size_t i = 1; i < rest.size(); ++i, ++edges) {
        scene.objects[found->second].edges.push_back({index(i - 1), index(i), line});
      }
    }
    if (std::max(scene.vertices.size(), edges) > kMostVertices) {
      refuse("line {}: there are over {} vertices or edges", line, kMostVertices);
    }
  }
  return scene;
}

const Object& choose_object(const ObjScene& scene, const std::string& wanted) {
  if (wanted.empty() && scene.objects.size() == 1) return scene.objects.front();
  std::vector<std::string> names;
  for (const Object& object : scene.objects) {
    if (!wanted.empty() && object.name == wanted) return object;
    names.push_back(object.name);
  }
  if (wanted.empty()) refuse("several objects have lines: {}; choose one with --object", list_names(names));
  refuse("no object called {} has lines; these do: {}", in_quotes(wanted), list_names(names));
}

/// The one or two neighbours of each vertex.
using Neighbours = std::map<std::size_t, std::vector<std::size_t>>;

Neighbours neighbours_in(const Object& object, std::size_t vertices, const Reading& reading) {
  Neighbours neighbours;
  for (const Edge& edge : object.edges) {
    for (const auto& [from, to] : {std::pair(edge.from, edge.to), std::pair(edge.to, edge.from)}) {
      if (from >= vertices) refuse("line {}: there is no vertex {}, only {}", edge.line, from + 1, vertices);
      std::vector<std::size_t>& around = neighbours[from];
      if (from != to && std::ranges::count(around, to) == 0) around.push_back(to);
      if (around.size() > 2) refuse("line {}: the path forks at vertex {}", edge.line, from + 1);
    }
    reading.check_count(neighbours.size());
  }
  return neighbours;
}

/// From an end of the path or, if it has none, from its first vertex.
std::vector<std::size_t> walk(const Neighbours& neighbours) {
  const auto end =
      std::ranges::find_if(neighbours, [](const auto& entry) { return entry.second.size() < 2; });
  std::vector<std::size_t> path{(end != neighbours.end() ? end : neighbours.begin())->first};
  while (true) {
    const std::vector<std::size_t>& around = neighbours.at(path.back());
    const std::size_t previous = path[path.size() - std::min<std::size_t>(path.size(), 2)];
    const auto next = std::ranges::find_if(around, [&](std::size_t vertex) { return vertex != previous; });
    if (next == around.end() || *next == path.front()) return path;
    path.push_back(*next);
  }
}

/// The vertices in the direction that most of the edges take.
std::vector<std::size_t> ordered_path(const Object& object, const ObjScene& scene, Reading& reading) {
  const Neighbours neighbours = neighbours_in(object, scene.vertices.size(), reading);
  std::vector<std::size_t> path = walk(neighbours);
  const bool closed = neighbours.at(path.front()).size() == 2;
  std::map<std::size_t, std::size_t> following;
  for (std::size_t i = 0; i < path.size(); ++i) following[path[i]] = path[(i + 1) % path.size()];
  if (!closed) following[path.back()] = path.back();
  std::size_t along = 0;
  for (const Edge& edge : object.edges) {
    const auto found = following.find(edge.from);
    if (found == following.end()) {
      refuse(
          "line {}: this edge is not joined to the path from vertex {}; give each path an object of its own",
          edge.line, path.front() + 1);
    }
    along += found->second == edge.to ? 1 : 0;
  }
  if (2 * along < object.edges.size()) std::reverse(path.begin() + (closed ? 1 : 0), path.end());
  reading.spec.closed = closed;
  return path;
}

}  // namespace

void read_obj(std::string_view text, Reading& reading) {
  const ObjScene scene = read_scene(text);
  reading.choose_space();
  const auto add = [&](const Vertex& vertex) {
    reading.spec.points.push_back({reading.placed(vertex.position) * reading.length_scale()});
    reading.lines.push_back(vertex.line);
  };
  if (!scene.objects.empty()) {
    const Object& object = choose_object(scene, reading.options.object);
    for (const std::size_t index : ordered_path(object, scene, reading)) add(scene.vertices[index]);
  } else if (scene.has_surfaces) {
    refuse("there are faces or NURBS, but no lines (\"l\"); export the path as a mesh of edges alone");
  } else {
    reading.check_count(scene.vertices.size());
    std::ranges::for_each(scene.vertices, add);
    reading.note("there are no lines, so the path takes the vertices in order");
  }
  reading.note("there are no times, so the camera moves at 1 m/s, on a smooth curve through the vertices");
}

}  // namespace camrail::importing
