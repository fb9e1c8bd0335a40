#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "camrail/v1/camrail.pb.h"
#include "camrail/wire/api_error.hpp"

namespace camrail {

struct ReadOptions {
  /// The convention of the answer; unspecified means the rail's own.
  v1::Space space = v1::SPACE_UNSPECIFIED;
  /// 0 means the latest.
  std::uint64_t revision = 0;
};

/// The calls that read a rail, over anything that answers requests. Failures are `ApiError`.
///
/// An answer that takes several requests is all of one revision. If that revision is deleted midway,
/// the call fails with `reason::kRevisionNotFound`.
class RailReader {
 public:
  virtual ~RailReader() = default;

  /// The rail as it was put, whole, with its info.
  v1::GetRailResponse get(const std::string& name, std::uint64_t revision = 0);
  v1::RailInfo info(const std::string& name, std::uint64_t revision = 0);

  v1::Frame sample(const std::string& name, const v1::Playhead& playhead, ReadOptions options = {});

  /// One frame for each playhead, however many.
  v1::SampleBatchResponse sample_batch(const std::string& name, std::span<const v1::Playhead> playheads,
                                       ReadOptions options = {});

  /// A polyline from which the curve is nowhere further than `tolerance_m`.
  v1::FlattenRailResponse flatten(const std::string& name, double tolerance_m, ReadOptions options = {});

  /// The same in bounded memory, however fine the tolerance: `take` gets each page in turn.
  void flatten_in_pages(const std::string& name, double tolerance_m, ReadOptions options,
                        const std::function<void(const v1::FlattenRailResponse&)>& take);

  /// The 3k + 1 control points of the rail's k cubic segments.
  v1::ExportBezierResponse export_bezier(const std::string& name, ReadOptions options = {});

  /// The answer to one request. An error is thrown, never returned.
  virtual v1::ServerMessage call(v1::ClientMessage request) = 0;

 protected:
  /// The most playheads that one request may hold; at least 1.
  virtual std::size_t playheads_per_request() = 0;
};

}  // namespace camrail
