// What an editor or a viewer needs besides stored rails: drafts, selections and the set.
#include <fmt/format.h>

#include <boost/endian/conversion.hpp>
#include <utility>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/sampling.hpp"
#include "server/api/handlers.hpp"
#include "server/documents/edits.hpp"

namespace camrail::handlers {
namespace {

/// So that it fits one message.
constexpr std::size_t kLargestSetBytes = std::size_t{15} << 20U;
constexpr std::size_t kSetPageBytes = std::size_t{3} << 20U;

/// The header is "glTF", the version and the file's length, which shows a file that was cut short.
void check_glb(const std::string& glb) {
  constexpr std::size_t kHeaderBytes = 12;
  if (glb.size() > kLargestSetBytes) {
    throw ApiError(reason::kLimitExceeded,
                   fmt::format("the set has {} bytes; the limit is {}", glb.size(), kLargestSetBytes), "glb");
  }
  const auto word = [&](std::size_t at) {
    return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(&glb[at]));
  };
  if (glb.size() < kHeaderBytes || !glb.starts_with("glTF") || word(4) != 2) {
    throw InvalidInput("glb", "is not a binary glTF 2.0 (.glb) file");
  }
  if (word(8) != glb.size()) {
    throw InvalidInput("glb", fmt::format("has {} bytes, but its header says {}", glb.size(), word(8)));
  }
}

}  // namespace

void preview_rail(Service& service, Exchange& exchange) {
  v1::PreviewRailRequest& request = *exchange.request.mutable_preview_rail();
  v1::Rail draft;
  if (request.has_edit()) {
    // An edit by index goes on showing the revision that it began on; the conflict comes when it is stored.
    const v1::EditRailRequest& edit = request.edit();
    const DocumentPtr base = service.show().revisions.require(
        edit.name(), edit.amendments().empty() ? edit.expected_revision() : 0, DocumentKind::kRail);
    EntryIds ids = base->editing.ids;
    ids.resize(base->entry_count());
    apply_edits(edit, draft = base->rail->source(), ids);
  } else if (request.has_rail()) {
    draft = std::move(*request.mutable_rail());
  } else {
    throw InvalidInput("rail", "is missing, and so is edit");
  }
  BakedRail baked = bake(std::move(draft), service.limits());
  v1::SampleBatchRequest batch;
  batch.mutable_playheads()->Swap(request.mutable_playheads());
  batch.set_space(request.space());
  v1::SampleBatchResponse frames;
  camrail::sample_batch(baked, batch, service.limits(), frames);
  v1::PreviewRailResponse& response = *exchange.answer.mutable_preview_rail();
  *response.mutable_info() = std::move(baked.info);
  response.mutable_frames()->Swap(frames.mutable_frames());
}

void select(Service& service, Exchange& exchange) {
  constexpr int kMostOthers = 100;
  const v1::SelectRequest& request = exchange.request.select();
  check_name(request.name(), "name");
  exchange.peer()->select(request.name(), request.id());
  v1::SelectResponse& response = *exchange.answer.mutable_select();
  for (const PeerPtr& peer : service.connections().all()) {
    const std::optional<std::uint64_t> id = peer->selection_in(request.name());
    if (!id || peer == exchange.peer() || response.others_size() == kMostOthers) continue;
    v1::Selection& other = *response.add_others();
    *other.mutable_client() = peer->id();
    other.set_id(*id);
  }
}

void put_set(Service& service, Exchange& exchange) {
  std::string& glb = *exchange.request.mutable_put_set()->mutable_glb();
  if (!glb.empty()) check_glb(glb);
  service.submit(exchange, PutSet{std::move(glb)}, [](Outcome& made, v1::ServerMessage& out) {
    *out.mutable_put_set() = std::get<v1::SetInfo>(made);
  });
}

void get_set(Service& service, Exchange& exchange) {
  const v1::GetSetRequest& request = exchange.request.get_set();
  const std::size_t most = request.whole() ? kLargestSetBytes : kSetPageBytes;
  const Store& store = service.show().store;
  if (!request.info_only()) checkpoint(std::min(most, store.read_asset(kSetAsset, 0, 0).size_bytes));
  AssetPart part = store.read_asset(kSetAsset, std::min<std::size_t>(request.offset(), kLargestSetBytes),
                                    request.info_only() ? 0 : most);
  v1::GetSetResponse& response = *exchange.answer.mutable_get_set();
  response.mutable_info()->set_revision(part.revision);
  response.mutable_info()->set_size_bytes(part.size_bytes);
  response.set_glb(std::move(part.bytes));
}

}  // namespace camrail::handlers
