#include "server/api/playhead_fast_path.hpp"

#include "camrail/wire/sampling.hpp"

namespace camrail {
namespace {

/// Room for the longest name with a timecode, and little enough to parse twice.
constexpr std::size_t kLongestBytes = 160;

}  // namespace

const v1::ServerMessage* PlayheadFastPath::answer(const Catalog& catalog, std::string_view envelope) {
  if (envelope.size() > kLongestBytes || !read(envelope)) return nullptr;
  const v1::SampleRequest& request = request_.sample();
  const DocumentPtr document = catalog.find(request.rail());
  if (!document || !document->rail || (request.revision() != 0 && request.revision() != document->revision()))
    return nullptr;
  try {
    sample(*document->rail, request.playhead(), request.space(), *answer_.mutable_sample());
  } catch (const std::exception&) {
    return nullptr;
  }
  answer_.set_id(request_.id());
  return &answer_;
}

bool PlayheadFastPath::read(std::string_view envelope) {
  // A message's `Clear`, with which parsing starts, frees its parts. So they are taken out meanwhile.
  v1::Playhead& playhead = *request_.mutable_sample()->mutable_playhead();
  v1::SampleRequest& sample = *request_.unsafe_arena_release_sample();
  sample.unsafe_arena_release_playhead()->Clear();
  sample.Clear();
  request_.Clear();
  sample.unsafe_arena_set_allocated_playhead(&playhead);
  request_.unsafe_arena_set_allocated_sample(&sample);
  return request_.MergeFromString(bytes_.assign(envelope)) && request_.has_sample();
}

}  // namespace camrail
