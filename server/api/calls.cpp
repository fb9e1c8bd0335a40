#include "server/api/calls.hpp"

#include <algorithm>
#include <array>

#include "server/api/handlers.hpp"

namespace camrail::handlers {
namespace {

using Request = v1::ClientMessage;

constexpr v1::Role kView = v1::ROLE_VIEW;
constexpr v1::Role kReview = v1::ROLE_REVIEW;
constexpr v1::Role kControl = v1::ROLE_CONTROL;

constexpr auto kCalls = std::to_array<Call>({
    {Request::kSample, kView, ThreadKind::kDoor, 16, sample, place_of_sample},
    {Request::kSampleBatch, kView, ThreadKind::kDoor, 64, sample_batch, place_of_batch},
    {Request::kGetRail, kView, ThreadKind::kReader, 64, get_rail, place_of_get},
    {Request::kListRails, kView, ThreadKind::kReader, 4096, list_rails},
    {Request::kFlattenRail, kView, ThreadKind::kReader, 4096, flatten_rail, place_of_flatten},
    {Request::kExportBezier, kView, ThreadKind::kReader, 64, export_bezier, place_of_bezier},
    {Request::kCheckRail, kView, ThreadKind::kLong, 2048, check_rail},
    {Request::kGetSequence, kView, ThreadKind::kReader, 8192, get_sequence, place_of_sequence},
    {Request::kListSequences, kView, ThreadKind::kReader, 512, list_sequences},
    {Request::kWatchRails, kView, ThreadKind::kTransport, 16, watch_rails},

    {Request::kPutRail, kControl, ThreadKind::kEditor, 1024, put_rail},
    {Request::kEditRail, kControl, ThreadKind::kEditor, 1024, edit_rail},
    {Request::kProcessRail, kControl, ThreadKind::kLong, 1024, process_rail},
    {Request::kDeleteRail, kControl, ThreadKind::kEditor, 64, delete_rail},
    {Request::kPutSequence, kControl, ThreadKind::kEditor, 8192, put_sequence},
    {Request::kPutAll, kControl, ThreadKind::kEditor, 8192, put_all},
    {Request::kDeleteSequence, kControl, ThreadKind::kEditor, 64, delete_sequence},
    {Request::kListRevisions, kView, ThreadKind::kReader, 768, list_revisions},
    {Request::kLabelRevision, kControl, ThreadKind::kEditor, 64, label_revision},
    {Request::kRevert, kControl, ThreadKind::kEditor, 1024, revert},

    {Request::kPreviewRail, kControl, ThreadKind::kReader, 1024, preview_rail},
    {Request::kSelect, kControl, ThreadKind::kReader, 256, select},
    {Request::kPutSet, kControl, ThreadKind::kEditor, 64, put_set},
    {Request::kGetSet, kView, ThreadKind::kReader, 16, get_set},

    {Request::kAddNote, kReview, ThreadKind::kReader, 6144, add_note},
    {Request::kListNotes, kView, ThreadKind::kReader, 4096, list_notes},
    {Request::kRemoveNote, kControl, ThreadKind::kEditor, 6144, remove_note},
    {Request::kImportFile, kControl, ThreadKind::kLong, 1024, import_file},
    {Request::kExportFile, kView, ThreadKind::kLong, 1024, export_file},

    {Request::kCreatePlayback, kControl, ThreadKind::kEditor, 64, create_playback},
    {Request::kDeletePlayback, kControl, ThreadKind::kEditor, 64, delete_playback},
    {Request::kGetPlayback, kView, ThreadKind::kTransport, 1536, get_playback},
    {Request::kListPlaybacks, kView, ThreadKind::kTransport, 2048, list_playbacks},
    {Request::kCommand, kControl, ThreadKind::kTransport, 6144, command, place_of_command},
    {Request::kCancel, kControl, ThreadKind::kTransport, 6144, cancel},
    {Request::kDrive, kControl, ThreadKind::kTransport, 6144, drive},
    {Request::kNudge, kControl, ThreadKind::kTransport, 6144, nudge},
    {Request::kTakeControl, kControl, ThreadKind::kTransport, 2048, take_control},
    {Request::kReleaseControl, kControl, ThreadKind::kTransport, 2048, release_control},
    {Request::kWatchPlayback, kView, ThreadKind::kTransport, 4096, watch_playback},
    {Request::kWatchFrames, kView, ThreadKind::kTransport, 2048, watch_frames},
    {Request::kUnsubscribe, kView, ThreadKind::kTransport, 16, unsubscribe},
    {Request::kAcknowledge, kView, ThreadKind::kAhead, 1, acknowledge},

    {Request::kGetHouseTime, kView, ThreadKind::kTransport, 16, get_house_time},
    {Request::kReportTimecode, kControl, ThreadKind::kTransport, 6144, report_timecode},
    {Request::kListTakes, kView, ThreadKind::kReader, 4096, list_takes},
    {Request::kCircleTake, kControl, ThreadKind::kEditor, 1024, circle_take},
    {Request::kRemoveTake, kControl, ThreadKind::kEditor, 1024, remove_take},
    {Request::kReadTake, kView, ThreadKind::kLong, 1024, read_take},

    {Request::kAddOutput, kControl, ThreadKind::kEditor, 256, add_output},
    {Request::kSetOutput, kControl, ThreadKind::kEditor, 256, set_output},
    {Request::kListOutputs, kView, ThreadKind::kReader, 2048, list_outputs},
    {Request::kRemoveOutput, kControl, ThreadKind::kEditor, 64, remove_output},
    {Request::kHello, kView, ThreadKind::kDoor, 16, hello},
    {Request::kSyncClock, kView, ThreadKind::kAhead, 4, sync_clock},
    {Request::kGetStatus, kView, ThreadKind::kReader, 2048, get_status},
    {Request::kGetCluster, kView, ThreadKind::kReader, 256, get_cluster},
    {Request::kNodeBeat, kControl, ThreadKind::kAhead, 16, node_beat},
    {Request::kWatchNode, kControl, ThreadKind::kTransport, 6144, watch_node},
    {Request::kBackup, kControl, ThreadKind::kLong, 4096, backup},
});

}  // namespace
}  // namespace camrail::handlers

namespace camrail {

std::span<const Call> all_calls() { return handlers::kCalls; }

bool changes_show(const v1::ClientMessage& request) {
  const bool stays = request.has_preview_rail() || request.has_select() || request.has_import_file() ||
                     request.has_backup() || request.has_node_beat() || request.has_watch_node() ||
                     (request.has_process_rail() && request.process_rail().name().empty());
  return find_call(request)->role != v1::ROLE_VIEW && !stays;
}

const Call* find_call(const v1::ClientMessage& request) {
  const auto* const found = std::ranges::find(handlers::kCalls, request.request_case(), &Call::request);
  return found == handlers::kCalls.end() ? nullptr : found;
}

}  // namespace camrail
