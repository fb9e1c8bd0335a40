// The requests that only read rails and sequences.
#include "camrail/wire/check.hpp"
#include "camrail/wire/pages.hpp"
#include "camrail/wire/sampling.hpp"
#include "server/api/handlers.hpp"

namespace camrail::handlers {
namespace {

/// A larger batch is sampled and encoded by a worker.
constexpr int kLargeBatch = 256;
/// With its warnings, a rail's description stays under 30 KB.
constexpr std::size_t kDocumentsPerPage = 100;

/// Whether it names a revision that may have to be baked.
template <typename Request>
bool may_bake(const Show& show, const Request& request) {
  const DocumentPtr latest = request.revision() != 0 ? show.catalog.find(request.rail()) : nullptr;
  return request.revision() != 0 && (!latest || latest->revision() != request.revision());
}

/// The documents of one page of a list; it also sets the page's token.
template <typename Page>
std::vector<DocumentPtr> page_of(Service& service, DocumentKind kind, const std::string& token, Page& page) {
  std::vector<DocumentPtr> documents = service.show().catalog.after(token, kind, kDocumentsPerPage + 1);
  if (documents.size() > kDocumentsPerPage) {
    documents.pop_back();
    page.set_next_page_token(documents.back()->name());
  }
  return documents;
}

template <typename Request>
auto page_of_rail(Service& service, const std::string& name, const Request& request) {
  const std::uint64_t revision = PageToken::parse(request.page_token(), request.revision()).revision;
  return read_page(*service.show().revisions.require(name, revision, DocumentKind::kRail)->rail, request);
}

}  // namespace

bool is_slow_sample(const Show& show, const v1::ClientMessage& request) {
  return may_bake(show, request.sample());
}

bool is_slow_batch(const Show& show, const v1::ClientMessage& request) {
  return may_bake(show, request.sample_batch()) || request.sample_batch().playheads_size() > kLargeBatch;
}

void sample(Service& service, Exchange& exchange) {
  const v1::SampleRequest& request = exchange.request.sample();
  const DocumentPtr document = service.show().revisions.require(request.rail(), request.revision());
  camrail::sample(*document->source, request.playhead(), request.space(), *exchange.answer.mutable_sample());
}

void sample_batch(Service& service, Exchange& exchange) {
  const v1::SampleBatchRequest& request = exchange.request.sample_batch();
  const DocumentPtr document = service.show().revisions.require(request.rail(), request.revision());
  camrail::sample_batch(*document->source, request, service.limits(),
                        *exchange.answer.mutable_sample_batch());
}

void get_rail(Service& service, Exchange& exchange) {
  const v1::GetRailRequest& request = exchange.request.get_rail();
  *exchange.answer.mutable_get_rail() = page_of_rail(service, request.name(), request);
}

void flatten_rail(Service& service, Exchange& exchange) {
  const v1::FlattenRailRequest& request = exchange.request.flatten_rail();
  *exchange.answer.mutable_flatten_rail() = page_of_rail(service, request.rail(), request);
}

void export_bezier(Service& service, Exchange& exchange) {
  const v1::ExportBezierRequest& request = exchange.request.export_bezier();
  *exchange.answer.mutable_export_bezier() = page_of_rail(service, request.rail(), request);
}

void check_rail(Service& service, Exchange& exchange) {
  const v1::CheckRailRequest& request = exchange.request.check_rail();
  *exchange.answer.mutable_check_rail() = camrail::check_rail(
      *service.show().revisions.require(request.rail(), request.revision(), DocumentKind::kRail)->rail);
}

void list_rails(Service& service, Exchange& exchange) {
  v1::ListRailsResponse& page = *exchange.answer.mutable_list_rails();
  const std::string& token = exchange.request.list_rails().page_token();
  for (const DocumentPtr& document : page_of(service, DocumentKind::kRail, token, page)) {
    *page.add_rails() = document->rail_summary();
  }
}

void get_sequence(Service& service, Exchange& exchange) {
  const v1::GetSequenceRequest& request = exchange.request.get_sequence();
  const DocumentPtr document =
      service.show().revisions.require(request.name(), request.revision(), DocumentKind::kSequence);
  v1::GetSequenceResponse& out = *exchange.answer.mutable_get_sequence();
  *out.mutable_sequence() = *document->sequence;
  *out.mutable_info() = describe(*document->sequence, *document->source);
}

void list_sequences(Service& service, Exchange& exchange) {
  v1::ListSequencesResponse& page = *exchange.answer.mutable_list_sequences();
  const std::string& token = exchange.request.list_sequences().page_token();
  for (const DocumentPtr& document : page_of(service, DocumentKind::kSequence, token, page)) {
    *page.add_sequences() = document->sequence_summary();
  }
}

void watch_rails(Service& service, Exchange& exchange) {
  service.show().changes.subscribe(exchange.request.watch_rails(), exchange.defer());
}

}  // namespace camrail::handlers
