#include "camrail/client/rail_reader.hpp"

#include <algorithm>
#include <utility>

namespace camrail {
namespace {

template <typename Request>
Request& address(Request& request, const std::string& name, const ReadOptions& options) {
  request.set_rail(name);
  request.set_space(options.space);
  request.set_revision(options.revision);
  return request;
}

/// Gives `take` each page that `fetch` returns, turning `request` to the next in between.
template <typename Request, typename Fetch, typename Take>
void for_each_page(Request& request, Fetch fetch, const Take& take) {
  do {
    auto page = fetch();
    request.set_page_token(page.next_page_token());
    page.clear_next_page_token();
    take(page);
  } while (!request.page_token().empty());
}

}  // namespace

v1::GetRailResponse RailReader::get(const std::string& name, std::uint64_t revision) {
  v1::ClientMessage message;
  v1::GetRailRequest& request = *message.mutable_get_rail();
  request.set_name(name);
  request.set_revision(revision);
  v1::GetRailResponse whole;
  for_each_page(
      request, [&] { return std::move(*call(message).mutable_get_rail()); },
      [&](const v1::GetRailResponse& page) {
        // Every page repeats the settings and the info; only the points join.
        if (whole.has_rail()) {
          whole.mutable_rail()->mutable_points()->MergeFrom(page.rail().points());
        } else {
          whole = page;
        }
      });
  return whole;
}

v1::RailInfo RailReader::info(const std::string& name, std::uint64_t revision) {
  v1::ClientMessage message;
  v1::GetRailRequest& request = *message.mutable_get_rail();
  request.set_name(name);
  request.set_revision(revision);
  request.set_info_only(true);
  return call(std::move(message)).get_rail().info();
}

v1::Frame RailReader::sample(const std::string& name, const v1::Playhead& playhead, ReadOptions options) {
  v1::ClientMessage message;
  *address(*message.mutable_sample(), name, options).mutable_playhead() = playhead;
  return std::move(*call(std::move(message)).mutable_sample());
}

v1::SampleBatchResponse RailReader::sample_batch(const std::string& name,
                                                 std::span<const v1::Playhead> playheads,
                                                 ReadOptions options) {
  v1::SampleBatchResponse whole;
  do {
    const auto chunk = playheads.first(std::min(playheads.size(), playheads_per_request()));
    playheads = playheads.subspan(chunk.size());
    v1::ClientMessage message;
    address(*message.mutable_sample_batch(), name, options)
        .mutable_playheads()
        ->Add(chunk.begin(), chunk.end());
    v1::ServerMessage answer = call(std::move(message));
    for (v1::Frame& frame : *answer.mutable_sample_batch()->mutable_frames()) {
      options.revision = frame.revision();
      *whole.add_frames() = std::move(frame);
    }
  } while (!playheads.empty());
  return whole;
}

v1::FlattenRailResponse RailReader::flatten(const std::string& name, double tolerance_m,
                                            ReadOptions options) {
  v1::FlattenRailResponse whole;
  flatten_in_pages(name, tolerance_m, options, [&](const auto& page) { whole.MergeFrom(page); });
  return whole;
}

void RailReader::flatten_in_pages(const std::string& name, double tolerance_m, ReadOptions options,
                                  const std::function<void(const v1::FlattenRailResponse&)>& take) {
  v1::ClientMessage message;
  v1::FlattenRailRequest& request = address(*message.mutable_flatten_rail(), name, options);
  request.set_tolerance_m(tolerance_m);
  for_each_page(
      request, [&] { return std::move(*call(message).mutable_flatten_rail()); }, take);
}

v1::ExportBezierResponse RailReader::export_bezier(const std::string& name, ReadOptions options) {
  v1::ClientMessage message;
  v1::ExportBezierRequest& request = address(*message.mutable_export_bezier(), name, options);
  v1::ExportBezierResponse whole;
  for_each_page(
      request, [&] { return std::move(*call(message).mutable_export_bezier()); },
      [&](const auto& page) { whole.MergeFrom(page); });
  return whole;
}

}  // namespace camrail
