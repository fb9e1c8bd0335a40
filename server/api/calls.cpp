#include "server/api/calls.hpp"

#include <algorithm>
#include <array>

#include "server/api/handlers.hpp"

namespace camrail::handlers {
namespace {

using Request = v1::ClientMessage;

constexpr v1::Role kView = v1::ROLE_VIEW;
constexpr v1::Role kControl = v1::ROLE_CONTROL;

constexpr auto kCalls = std::to_array<Call>({
    {Request::kSample, kView, Place::kDoor, sample, is_slow_sample},
    {Request::kSampleBatch, kView, Place::kDoor, sample_batch, is_slow_batch},
    {Request::kGetRail, kView, Place::kWorker, get_rail},
    {Request::kListRails, kView, Place::kWorker, list_rails},
    {Request::kFlattenRail, kView, Place::kWorker, flatten_rail},
    {Request::kExportBezier, kView, Place::kWorker, export_bezier},
    {Request::kCheckRail, kView, Place::kWorker, check_rail},
    {Request::kGetSequence, kView, Place::kWorker, get_sequence},
    {Request::kListSequences, kView, Place::kWorker, list_sequences},
    {Request::kListRevisions, kView, Place::kWorker, list_revisions},
    {Request::kWatchRails, kView, Place::kTransport, watch_rails},

    {Request::kPutRail, kControl, Place::kWorker, put_rail},
    {Request::kEditRail, kControl, Place::kWorker, edit_rail},
    {Request::kDeleteRail, kControl, Place::kWorker, delete_rail},
    {Request::kPutSequence, kControl, Place::kWorker, put_sequence},
    {Request::kDeleteSequence, kControl, Place::kWorker, delete_sequence},
    {Request::kLabelRevision, kControl, Place::kWorker, label_revision},
    {Request::kRevert, kControl, Place::kWorker, revert},

    {Request::kPreviewRail, kControl, Place::kWorker, preview_rail},
    {Request::kPutSet, kControl, Place::kWorker, put_set},
    {Request::kGetSet, kView, Place::kWorker, get_set},

    {Request::kCreatePlayback, kControl, Place::kWorker, create_playback},
    {Request::kDeletePlayback, kControl, Place::kWorker, delete_playback},
    {Request::kGetPlayback, kView, Place::kTransport, get_playback},
    {Request::kListPlaybacks, kView, Place::kTransport, list_playbacks},
    {Request::kCommand, kControl, Place::kTransport, command, pins_by_number},
    {Request::kCancel, kControl, Place::kTransport, cancel},
    {Request::kDrive, kControl, Place::kTransport, drive},
    {Request::kTakeControl, kControl, Place::kTransport, take_control},
    {Request::kReleaseControl, kControl, Place::kTransport, release_control},
    {Request::kWatchPlayback, kView, Place::kTransport, watch_playback},
    {Request::kWatchFrames, kView, Place::kTransport, watch_frames},
    {Request::kUnsubscribe, kView, Place::kTransport, unsubscribe},
    {Request::kAcknowledge, kView, Place::kAhead, acknowledge},

    {Request::kAddOutput, kControl, Place::kWorker, add_output},
    {Request::kListOutputs, kView, Place::kWorker, list_outputs},
    {Request::kRemoveOutput, kControl, Place::kWorker, remove_output},
    {Request::kHello, kView, Place::kDoor, hello},
    {Request::kSyncClock, kView, Place::kAhead, sync_clock},
    {Request::kGetStatus, kView, Place::kWorker, get_status},
    {Request::kBackup, kControl, Place::kWorker, backup},
});

}  // namespace
}  // namespace camrail::handlers

namespace camrail {

std::span<const Call> all_calls() { return handlers::kCalls; }

const Call* find_call(const v1::ClientMessage& request) {
  const auto* const found = std::ranges::find(handlers::kCalls, request.request_case(), &Call::request);
  return found == handlers::kCalls.end() ? nullptr : found;
}

}  // namespace camrail
