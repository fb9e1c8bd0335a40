#include "server/api/preview_requests.hpp"

#include <fmt/format.h>

#include <boost/endian/conversion.hpp>
#include <utility>

#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/point_edits.hpp"
#include "camrail/wire/sampling.hpp"

namespace camrail {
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

bool PreviewRequests::answer(v1::ClientMessage& request, v1::ServerMessage& answer) {
  if (request.has_preview_rail()) {
    *answer.mutable_preview_rail() = preview(*request.mutable_preview_rail());
  } else if (request.has_put_set()) {
    *answer.mutable_put_set() = put_set(request.put_set().glb());
  } else if (request.has_get_set()) {
    *answer.mutable_get_set() = get_set(request.get_set());
  } else {
    return false;
  }
  return true;
}

v1::PreviewRailResponse PreviewRequests::preview(v1::PreviewRailRequest& request) const {
  v1::Rail draft;
  if (request.has_edit()) {
    // A drag goes on showing the revision that it began on; the conflict comes when it is stored.
    draft =
        revisions_.require(request.edit().name(), request.edit().expected_revision(), DocumentKind::kRail)
            ->rail->source();
    apply_edits(request.edit(), draft);
  } else if (request.has_rail()) {
    draft = std::move(*request.mutable_rail());
  } else {
    throw InvalidInput("rail", "is missing, and so is edit");
  }
  BakedRail baked = bake(std::move(draft), limits_);
  v1::SampleBatchRequest batch;
  batch.mutable_playheads()->Swap(request.mutable_playheads());
  batch.set_space(request.space());
  v1::SampleBatchResponse frames;
  sample_batch(baked, batch, limits_, frames);
  v1::PreviewRailResponse response;
  *response.mutable_info() = std::move(baked.info);
  response.mutable_frames()->Swap(frames.mutable_frames());
  return response;
}

v1::SetInfo PreviewRequests::put_set(const std::string& glb) {
  if (!glb.empty()) check_glb(glb);
  v1::SetInfo info;
  info.set_revision(store_.put_set(glb));
  info.set_size_bytes(glb.size());
  v1::Change change;
  change.set_set_revision(info.revision());
  changes_.announce(change);
  return info;
}

v1::GetSetResponse PreviewRequests::get_set(const v1::GetSetRequest& request) const {
  const std::size_t most = request.whole() ? kLargestSetBytes : kSetPageBytes;
  SetPart part = store_.read_set(std::min<std::size_t>(request.offset(), kLargestSetBytes),
                                 request.info_only() ? 0 : most);
  v1::GetSetResponse response;
  response.mutable_info()->set_revision(part.revision);
  response.mutable_info()->set_size_bytes(part.size_bytes);
  response.set_glb(std::move(part.bytes));
  return response;
}

}  // namespace camrail
