#pragma once

#include "server/api/service.hpp"

/// What each request does. The table in calls.cpp says who may make it, and where it runs.
namespace camrail::handlers {

using Handler = void(Service&, Exchange&);
using Costlier = std::optional<ThreadKind>(const Show&, const Exchange&);

// In read_handlers.cpp.
Handler sample;
Costlier place_of_sample;
Handler sample_batch;
Costlier place_of_batch;
Handler get_rail;
Costlier place_of_get;
Handler list_rails;
Handler flatten_rail;
Costlier place_of_flatten;
Handler export_bezier;
Costlier place_of_bezier;
Handler check_rail;
Handler get_sequence;
Costlier place_of_sequence;
Handler list_sequences;
Handler watch_rails;

// In edit_handlers.cpp.
Handler put_rail;
Handler edit_rail;
Handler process_rail;
Handler delete_rail;
Handler put_sequence;
Handler put_all;
Handler delete_sequence;
Handler list_revisions;
Handler label_revision;
Handler revert;

// In preview_handlers.cpp.
Handler preview_rail;
Handler select;
Handler put_set;
Handler get_set;

// In note_handlers.cpp.
Handler add_note;
Handler list_notes;
Handler remove_note;

// In file_handlers.cpp.
Handler import_file;
Handler export_file;

// In playback_handlers.cpp.
Handler create_playback;
Handler delete_playback;
Handler get_playback;
Handler list_playbacks;
Handler command;
Costlier place_of_command;
Handler cancel;
Handler drive;
Handler nudge;
Handler take_control;
Handler release_control;
Handler watch_playback;
Handler watch_frames;
Handler unsubscribe;
Handler acknowledge;

// In stage_handlers.cpp.
Handler get_house_time;
Handler report_timecode;
Handler list_takes;
Handler circle_take;
Handler remove_take;
Handler read_take;

// In daemon_handlers.cpp.
Handler add_output;
Handler set_output;
Handler list_outputs;
Handler remove_output;
Handler hello;
Handler sync_clock;
Handler get_status;
Handler get_cluster;
Handler node_beat;
Handler watch_node;
Handler backup;

}  // namespace camrail::handlers
