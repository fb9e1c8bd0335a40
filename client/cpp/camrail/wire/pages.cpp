#include "camrail/wire/pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/convert.hpp"

namespace camrail {
namespace {

// A point takes under 500 bytes, a vertex 40 and a segment's control points 87.
constexpr std::size_t kPointsPerPage = 8000;
constexpr std::size_t kVerticesPerPage = 90'000;
constexpr std::size_t kSegmentsPerPage = 20'000;
/// As objects.
constexpr std::size_t kVertexBytes = 150;
/// The rail itself is promised no finer.
constexpr double kFinestToleranceM = 1e-6;

[[noreturn]] void refuse_token() { throw InvalidInput("page_token", "is not one that this call gave"); }

std::size_t first_of_page(const std::string& token, std::size_t count) {
  const std::size_t first = PageToken::parse(token, 0).offset;
  if (first > count) refuse_token();
  return first;
}

std::string next_token(const BakedRail& baked, std::size_t next, std::size_t count) {
  return next < count ? PageToken{baked.revision(), next}.text() : "";
}

}  // namespace

PageToken PageToken::parse(const std::string& text, std::uint64_t revision) {
  PageToken token{revision, 0};
  if (text.empty()) return token;
  std::istringstream in(text);
  char colon = 0;
  if (!(in >> token.revision >> colon >> token.offset) || colon != ':' || !in.eof()) refuse_token();
  return token;
}

std::string PageToken::text() const { return fmt::format("{}:{}", revision, offset); }

v1::GetRailResponse read_page(const BakedRail& baked, const v1::GetRailRequest& request) {
  v1::GetRailResponse page;
  checkpoint(baked.info.SpaceUsedLong());
  *page.mutable_info() = baked.info;
  if (request.info_only()) return page;
  const auto& points = baked.points;
  const std::size_t count = points.size();
  const std::size_t first = first_of_page(request.page_token(), count);
  const std::size_t end = request.whole() ? count : std::min(first + kPointsPerPage, count);
  checkpoint((baked.memory_bytes - baked.rail.memory_bytes()) / count * (end - first));
  *page.mutable_rail() = baked.settings;
  for (std::size_t i = first; i < end; ++i) *page.mutable_rail()->add_points() = points[static_cast<int>(i)];
  page.set_next_page_token(next_token(baked, end, count));
  return page;
}

v1::FlattenRailResponse read_page(const BakedRail& baked, const v1::FlattenRailRequest& request) {
  const double tolerance_m = request.tolerance_m();
  if (!std::isfinite(tolerance_m) || tolerance_m < kFinestToleranceM) {
    throw InvalidInput("tolerance_m", fmt::format("is {}; it must be finite and at least {}", tolerance_m,
                                                  kFinestToleranceM));
  }
  const Space space = to_space(request.space(), baked.rail.space());
  const std::size_t count = baked.rail.segment_count();
  v1::FlattenRailResponse page;
  std::size_t segment = first_of_page(request.page_token(), count);
  for (; segment < count; ++segment) {
    const auto vertices = baked.rail.flatten(segment, tolerance_m, kVerticesPerPage - page.vertices_size());
    if (!vertices && page.vertices().empty()) {
      throw InvalidInput("tolerance_m",
                         fmt::format("of {} takes over {} vertices for segment {} alone; raise it",
                                     tolerance_m, kVerticesPerPage, segment));
    }
    if (!vertices) break;
    checkpoint(vertices->size() * kVertexBytes);
    for (const PolylineVertex& vertex : std::span(*vertices).subspan(segment == 0 ? 0 : 1)) {
      v1::PolylineVertex& out = *page.add_vertices();
      write_message(position_in(space, vertex.position), *out.mutable_position());
      out.set_distance_m(vertex.distance_m);
    }
  }
  page.set_revision(baked.revision());
  page.set_space(to_message(space));
  page.set_next_page_token(next_token(baked, segment, count));
  return page;
}

v1::ExportBezierResponse read_page(const BakedRail& baked, const v1::ExportBezierRequest& request) {
  const Space space = to_space(request.space(), baked.rail.space());
  const std::size_t count = baked.rail.segment_count();
  const std::size_t first = first_of_page(request.page_token(), count);
  const std::size_t end = std::min(first + kSegmentsPerPage, count);
  checkpoint((end - first) * 3 * kVertexBytes / 2);
  v1::ExportBezierResponse page;
  for (std::size_t segment = first; segment < end; ++segment) {
    const auto controls = baked.rail.bezier(segment);
    for (const Vec3& control : std::span(controls).subspan(segment == 0 ? 0 : 1)) {
      write_message(position_in(space, control), *page.add_control_points());
    }
  }
  page.set_revision(baked.revision());
  page.set_space(to_message(space));
  page.set_next_page_token(next_token(baked, end, count));
  return page;
}

}  // namespace camrail
