#include "camrail/service/rail_reads.hpp"

#include "camrail/wire/pages.hpp"
#include "camrail/wire/sampling.hpp"

namespace camrail {
namespace {

/// With its warnings, a rail's description stays under 30 KB.
constexpr std::size_t kRailsPerPage = 100;

v1::ListRailsResponse list_rails(const Catalog& catalog, const v1::ListRailsRequest& request) {
  std::vector<RailPtr> rails = catalog.after(request.page_token(), kRailsPerPage + 1);
  v1::ListRailsResponse page;
  if (rails.size() > kRailsPerPage) {
    rails.pop_back();
    page.set_next_page_token(rails.back()->name());
  }
  for (const RailPtr& rail : rails) *page.add_rails() = rail->info;
  return page;
}

template <typename Request>
auto page_of(const Catalog& catalog, const std::string& name, const Request& request) {
  const std::uint64_t revision = PageToken::parse(request.page_token(), request.revision()).revision;
  return read_page(*catalog.require(name, revision), request);
}

}  // namespace

bool answer_rail_read(const Catalog& catalog, const Limits& limits, const v1::ClientMessage& request,
                      v1::ServerMessage& answer) {
  switch (request.request_case()) {
    case v1::ClientMessage::kSample: {
      const v1::SampleRequest& one = request.sample();
      sample(*catalog.require(one.rail(), one.revision()), one.playhead(), one.space(),
             *answer.mutable_sample());
      return true;
    }
    case v1::ClientMessage::kSampleBatch: {
      const v1::SampleBatchRequest& batch = request.sample_batch();
      sample_batch(*catalog.require(batch.rail(), batch.revision()), batch, limits,
                   *answer.mutable_sample_batch());
      return true;
    }
    case v1::ClientMessage::kGetRail:
      *answer.mutable_get_rail() = page_of(catalog, request.get_rail().name(), request.get_rail());
      return true;
    case v1::ClientMessage::kListRails:
      *answer.mutable_list_rails() = list_rails(catalog, request.list_rails());
      return true;
    case v1::ClientMessage::kFlattenRail:
      *answer.mutable_flatten_rail() =
          page_of(catalog, request.flatten_rail().rail(), request.flatten_rail());
      return true;
    case v1::ClientMessage::kExportBezier:
      *answer.mutable_export_bezier() =
          page_of(catalog, request.export_bezier().rail(), request.export_bezier());
      return true;
    default:
      return false;
  }
}

}  // namespace camrail
