#include "camrail/wire/point_edits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "camrail/playback/checks.hpp"

namespace camrail {
namespace {

constexpr std::size_t kMostEdits = 1000;

void apply(const v1::PointEdit& edit, google::protobuf::RepeatedPtrField<v1::Point>& points) {
  if (edit.edit_case() == v1::PointEdit::EDIT_NOT_SET)
    throw InvalidInput("", "needs insert, replace or remove");
  if (edit.index() >= static_cast<std::size_t>(points.size()) + (edit.has_insert() ? 1 : 0)) {
    throw InvalidInput("index", fmt::format("is {}, but the rail has {} points, counted from 0", edit.index(),
                                            points.size()));
  }
  const auto index = static_cast<int>(edit.index());
  if (edit.has_insert()) {
    *points.Add() = edit.insert();
    std::rotate(points.pointer_begin() + index, points.pointer_end() - 1, points.pointer_end());
  } else if (edit.has_replace()) {
    points[index] = edit.replace();
  } else {
    points.DeleteSubrange(index, 1);
  }
}

}  // namespace

void apply_edits(const v1::EditRailRequest& request, v1::Rail& rail) {
  check_count(request.edits_size(), kMostEdits, "edits");
  for (int i = 0; i < request.edits_size(); ++i) {
    within("edits", i, [&] { apply(request.edits(i), *rail.mutable_points()); });
  }
}

}  // namespace camrail
