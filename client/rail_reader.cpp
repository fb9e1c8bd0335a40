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

/// Merges what `fetch` gives as `request` is turned from page to page: lists join, and the rest repeats.
template <typename Request, typename Fetch>
auto join_pages(Request& request, Fetch fetch) {
  auto whole = fetch();
  while (!whole.next_page_token().empty()) {
    request.set_page_token(whole.next_page_token());
    whole.clear_next_page_token();
    whole.MergeFrom(fetch());
  }
  return whole;
}

}  // namespace

v1::GetRailResponse RailReader::get(const std::string& name, std::uint64_t revision) {
  v1::ClientMessage message;
  v1::GetRailRequest& request = *message.mutable_get_rail();
  request.set_name(name);
  request.set_revision(revision);
  return join_pages(request, [&] {
    v1::GetRailResponse page = std::move(*call(message).mutable_get_rail());
    // Every page repeats the info, whose warnings must not join.
    if (!request.page_token().empty()) page.clear_info();
    return page;
  });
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
  v1::ClientMessage message;
  v1::FlattenRailRequest& request = address(*message.mutable_flatten_rail(), name, options);
  request.set_tolerance_m(tolerance_m);
  return join_pages(request, [&] { return std::move(*call(message).mutable_flatten_rail()); });
}

v1::ExportBezierResponse RailReader::export_bezier(const std::string& name, ReadOptions options) {
  v1::ClientMessage message;
  v1::ExportBezierRequest& request = address(*message.mutable_export_bezier(), name, options);
  return join_pages(request, [&] { return std::move(*call(message).mutable_export_bezier()); });
}

}  // namespace camrail
