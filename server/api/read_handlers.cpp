// The requests that only read rails and sequences.
#include <algorithm>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/wire/check.hpp"
#include "camrail/wire/pages.hpp"
#include "camrail/wire/sampling.hpp"
#include "server/api/handlers.hpp"

namespace camrail::handlers {
namespace {

/// A door takes about 0.2 ms over this many playheads, or over a tenth as many as text.
constexpr int kLargeBatch = 96;
/// With its warnings, a rail's description stays under 30 KB.
constexpr std::size_t kDocumentsPerPage = 100;

/// A revision that is not the latest may have to be baked.
std::optional<ThreadKind> long_if_earlier(const Show& show, const std::string& name, std::uint64_t revision) {
  const DocumentPtr latest = revision != 0 ? show.catalog.find(name) : nullptr;
  const bool earlier = revision != 0 && (!latest || latest->revision() != revision);
  return earlier ? std::optional(ThreadKind::kLong) : std::nullopt;
}

template <typename Request>
std::optional<ThreadKind> place_of_page(const Show& show, const std::string& name, const Request& request) {
  return long_if_earlier(show, name, PageToken::parse(request.page_token(), request.revision()).revision);
}

/// The nearest point can take milliseconds, and a sequence's marker tens of microseconds.
bool searches(const v1::Playhead& playhead) { return playhead.has_nearest() || playhead.has_marker(); }

/// On a door's thread it must not bake, even if an edit has just made its revision an earlier one.
DocumentPtr to_sample(Service& service, Exchange& exchange, const std::string& name, std::uint64_t revision) {
  if (Supervisor::current() != nullptr) return service.show().revisions.require(name, revision);
  DocumentPtr latest = service.show().revisions.require(name, 0);
  if (revision == 0 || revision == latest->revision()) return latest;
  service.send_to(ThreadKind::kLong, exchange);
  return nullptr;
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
DocumentPtr paged_rail(Service& service, const std::string& name, const Request& request) {
  const std::uint64_t revision = PageToken::parse(request.page_token(), request.revision()).revision;
  return service.show().revisions.require(name, revision, DocumentKind::kRail);
}

}  // namespace

std::optional<ThreadKind> place_of_sample(const Show& show, const Exchange& exchange) {
  const v1::SampleRequest& request = exchange.request.sample();
  if (long_if_earlier(show, request.rail(), request.revision())) return ThreadKind::kLong;
  return searches(request.playhead()) ? std::optional(ThreadKind::kReader) : std::nullopt;
}

std::optional<ThreadKind> place_of_batch(const Show& show, const Exchange& exchange) {
  constexpr int kFewSearches = 8;
  const v1::SampleBatchRequest& request = exchange.request.sample_batch();
  const auto searched = std::ranges::count_if(request.playheads(), searches);
  if (searched > kFewSearches || long_if_earlier(show, request.rail(), request.revision()))
    return ThreadKind::kLong;
  const int weight = request.playheads_size() * (exchange.peer()->outbox().codec().is_text() ? 10 : 1);
  return searched > 0 || weight > kLargeBatch ? std::optional(ThreadKind::kReader) : std::nullopt;
}

std::optional<ThreadKind> place_of_get(const Show& show, const Exchange& exchange) {
  return place_of_page(show, exchange.request.get_rail().name(), exchange.request.get_rail());
}

std::optional<ThreadKind> place_of_flatten(const Show& show, const Exchange& exchange) {
  return place_of_page(show, exchange.request.flatten_rail().rail(), exchange.request.flatten_rail());
}

std::optional<ThreadKind> place_of_bezier(const Show& show, const Exchange& exchange) {
  return place_of_page(show, exchange.request.export_bezier().rail(), exchange.request.export_bezier());
}

std::optional<ThreadKind> place_of_sequence(const Show& show, const Exchange& exchange) {
  return long_if_earlier(show, exchange.request.get_sequence().name(),
                         exchange.request.get_sequence().revision());
}

void sample(Service& service, Exchange& exchange) {
  const v1::SampleRequest& request = exchange.request.sample();
  if (const DocumentPtr document = to_sample(service, exchange, request.rail(), request.revision())) {
    camrail::sample(*document->source, request.playhead(), request.space(),
                    *exchange.answer.mutable_sample());
  }
}

void sample_batch(Service& service, Exchange& exchange) {
  const v1::SampleBatchRequest& request = exchange.request.sample_batch();
  if (const DocumentPtr document = to_sample(service, exchange, request.rail(), request.revision())) {
    camrail::sample_batch(*document->source, request, service.limits(),
                          *exchange.answer.mutable_sample_batch());
  }
}

void get_rail(Service& service, Exchange& exchange) {
  const v1::GetRailRequest& request = exchange.request.get_rail();
  const DocumentPtr document = paged_rail(service, request.name(), request);
  v1::GetRailResponse& page = *exchange.answer.mutable_get_rail() = read_page(*document->rail, request);
  if (request.outline()) document->outline(*page.mutable_outline());
}

void flatten_rail(Service& service, Exchange& exchange) {
  const v1::FlattenRailRequest& request = exchange.request.flatten_rail();
  *exchange.answer.mutable_flatten_rail() =
      read_page(*paged_rail(service, request.rail(), request)->rail, request);
}

void export_bezier(Service& service, Exchange& exchange) {
  const v1::ExportBezierRequest& request = exchange.request.export_bezier();
  *exchange.answer.mutable_export_bezier() =
      read_page(*paged_rail(service, request.rail(), request)->rail, request);
}

void check_rail(Service& service, Exchange& exchange) {
  const v1::CheckRailRequest& request = exchange.request.check_rail();
  const DocumentPtr document = service.show().revisions.require(request.rail(), request.revision());
  *exchange.answer.mutable_check_rail() =
      document->rail ? camrail::check_rail(*document->rail) : camrail::check_rail(*document->source);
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
  *out.mutable_version() = version_of(*document->source);
  if (request.outline()) document->outline(*out.mutable_outline());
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
