#include "server/api/reads.hpp"

#include "camrail/wire/check.hpp"
#include "camrail/wire/pages.hpp"
#include "camrail/wire/sampling.hpp"

namespace camrail {
namespace {

/// A larger batch is sampled and encoded by a worker.
constexpr int kLargeBatch = 256;
/// With its warnings, a rail's description stays under 30 KB.
constexpr std::size_t kItemsPerPage = 100;

void answer_sample(const Document& item, const Limits& /*limits*/, const v1::SampleRequest& request,
                   v1::ServerMessage& answer) {
  if (item.rail) return sample(*item.rail, request.playhead(), request.space(), *answer.mutable_sample());
  sample(*item.source, request.playhead(), request.space(), *answer.mutable_sample());
}

void answer_sample(const Document& item, const Limits& limits, const v1::SampleBatchRequest& request,
                   v1::ServerMessage& answer) {
  if (item.rail) return sample_batch(*item.rail, request, limits, *answer.mutable_sample_batch());
  sample_batch(*item.source, request, limits, *answer.mutable_sample_batch());
}

template <typename Request>
bool sample_latest(const Catalog& catalog, const Limits& limits, const Request& request,
                   v1::ServerMessage& answer) {
  const DocumentPtr item = catalog.find(request.rail());
  if (!item || (request.revision() != 0 && request.revision() != item->revision())) return false;
  answer_sample(*item, limits, request, answer);
  return true;
}

template <typename Request>
void sample_any(const RevisionLoader& revisions, const Limits& limits, const Request& request,
                v1::ServerMessage& answer) {
  answer_sample(*revisions.require(request.rail(), request.revision()), limits, request, answer);
}

/// The items of one page of a list; it also sets the page's token.
template <typename Page>
std::vector<DocumentPtr> page_of_items(const Catalog& catalog, DocumentKind kind, const std::string& token,
                                       Page& page) {
  std::vector<DocumentPtr> items = catalog.after(token, kind, kItemsPerPage + 1);
  if (items.size() > kItemsPerPage) {
    items.pop_back();
    page.set_next_page_token(items.back()->name());
  }
  return items;
}

void list(const Catalog& catalog, const v1::ListRailsRequest& request, v1::ListRailsResponse& page) {
  for (const DocumentPtr& item : page_of_items(catalog, DocumentKind::kRail, request.page_token(), page)) {
    *page.add_rails() = item->rail_summary();
  }
}

void list(const Catalog& catalog, const v1::ListSequencesRequest& request, v1::ListSequencesResponse& page) {
  for (const DocumentPtr& item :
       page_of_items(catalog, DocumentKind::kSequence, request.page_token(), page)) {
    *page.add_sequences() = item->sequence_summary();
  }
}

void get_sequence(const RevisionLoader& revisions, const v1::GetSequenceRequest& request,
                  v1::GetSequenceResponse& out) {
  const DocumentPtr item = revisions.require(request.name(), request.revision(), DocumentKind::kSequence);
  *out.mutable_sequence() = *item->sequence;
  *out.mutable_info() = describe(*item->sequence, *item->source);
}

template <typename Request>
auto page_of_rail(const RevisionLoader& revisions, const std::string& name, const Request& request) {
  const std::uint64_t revision = PageToken::parse(request.page_token(), request.revision()).revision;
  return read_page(*revisions.require(name, revision, DocumentKind::kRail)->rail, request);
}

}  // namespace

bool answer_quick_read(const Catalog& catalog, const Limits& limits, const v1::ClientMessage& request,
                       v1::ServerMessage& answer) {
  if (request.has_sample()) return sample_latest(catalog, limits, request.sample(), answer);
  return request.has_sample_batch() && request.sample_batch().playheads_size() <= kLargeBatch &&
         sample_latest(catalog, limits, request.sample_batch(), answer);
}

bool answer_read(const RevisionLoader& revisions, const Limits& limits, const v1::ClientMessage& request,
                 v1::ServerMessage& answer) {
  switch (request.request_case()) {
    case v1::ClientMessage::kSample:
      sample_any(revisions, limits, request.sample(), answer);
      return true;
    case v1::ClientMessage::kSampleBatch:
      sample_any(revisions, limits, request.sample_batch(), answer);
      return true;
    case v1::ClientMessage::kGetRail:
      *answer.mutable_get_rail() = page_of_rail(revisions, request.get_rail().name(), request.get_rail());
      return true;
    case v1::ClientMessage::kFlattenRail:
      *answer.mutable_flatten_rail() =
          page_of_rail(revisions, request.flatten_rail().rail(), request.flatten_rail());
      return true;
    case v1::ClientMessage::kExportBezier:
      *answer.mutable_export_bezier() =
          page_of_rail(revisions, request.export_bezier().rail(), request.export_bezier());
      return true;
    case v1::ClientMessage::kCheckRail:
      *answer.mutable_check_rail() = check_rail(
          *revisions
               .require(request.check_rail().rail(), request.check_rail().revision(), DocumentKind::kRail)
               ->rail);
      return true;
    case v1::ClientMessage::kListRails:
      list(revisions.catalog(), request.list_rails(), *answer.mutable_list_rails());
      return true;
    case v1::ClientMessage::kGetSequence:
      get_sequence(revisions, request.get_sequence(), *answer.mutable_get_sequence());
      return true;
    case v1::ClientMessage::kListSequences:
      list(revisions.catalog(), request.list_sequences(), *answer.mutable_list_sequences());
      return true;
    default:
      return false;
  }
}

}  // namespace camrail
