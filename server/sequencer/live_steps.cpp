// The sequencer's steps for playbacks, outputs and takes.
#include <fmt/core.h>

#include <utility>

#include "camrail/document/names.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "server/live/stored_playback.hpp"
#include "server/sequencer/sequencer.hpp"

namespace camrail {

Sequencer::Step Sequencer::validate(CreatePlayback& creation) {
  check_name(creation.name, "name");
  check_name_free(creation.name);
  const DocumentPtr document = show_.catalog.find(creation.source);
  if (!document) {
    throw ApiError(reason::kRailNotFound,
                   fmt::format("there is no rail or sequence named {}", in_quotes(creation.source)),
                   "source");
  }
  check_room(show_.playbacks.created_count(), show_.limits.playbacks, "playbacks");
  const PlaybackRecord record{creation.name, Playback(document->source, {}, show_.clock.now_ns()).snapshot()};
  const StoredPlayback stored = to_stored(record);
  return {{stored.row}, [this, record, stored] {
            holds_.set(record.name, stored.holds);
            show_.playbacks.add(record, /*saved=*/true);
            return Outcome{show_.playbacks.state(record.name)};
          }};
}

Sequencer::Step Sequencer::validate(DeletePlayback& removal) {
  const std::string& name = removal.name;
  if (show_.catalog.find(name)) {
    throw InvalidInput("playback",
                       in_quotes(name) + " belongs to the rail or sequence of that name, and goes with it");
  }
  show_.playbacks.check_control(removal.actor, name);
  show_.outputs.check_unsent(name, name);
  return {{writes::Drop{{Table::kPlaybacks, name}}}, [this, name] {
            remove_playback(name, name);
            return Outcome{};
          }};
}

void Sequencer::remove_playback(const std::string& name, const std::string& deleted) {
  for (const TakeStretch& stretch : show_.playbacks.remove(name, deleted)) takes_.add(stretch);
  owed_playbacks_.erase(name);
  holds_.set(name, {});
  resumed_.erase(name);
}

/// Like any command, it is in force before it is saved.
Sequencer::Step Sequencer::validate(Pin& pin) {
  const std::string source = show_.playbacks.last_leg(pin.order.playback).source->name();
  for (const Command& command : pin.order.commands) {
    const SourcePtr pinned = pinned_by(command);
    if (!pinned) continue;
    if (pinned->name() != source) {
      throw ApiError(reason::kRevisionConflict, fmt::format("{} now plays {}, not {}; nothing was changed",
                                                            in_quotes(pin.order.playback), in_quotes(source),
                                                            in_quotes(pinned->name())));
    }
    for (const RevisionId& id : revisions_of(*pinned)) show_.history.require(id.name, id.revision);
  }
  return {{}, [this, &pin] { return Outcome{show_.playbacks.command(pin.order)}; }};
}

Sequencer::Step Sequencer::validate(StartOutput& start) {
  show_.outputs.check_start(start.output);
  const v1::Output& settings = start.output.settings;
  // This also refuses a playback that has been deleted since the request came.
  const v1::OutputStatus status = show_.outputs.status_of(start.output);
  return {{Row{Table::kOutputs, settings.name(), settings.SerializeAsString()}}, [this, &start, status] {
            show_.outputs.start(start.output);
            return Outcome{status};
          }};
}

Sequencer::Step Sequencer::validate(RemoveOutput& removal) {
  show_.outputs.check_exists(removal.name);
  return {{writes::Drop{{Table::kOutputs, removal.name}}}, [this, &removal] {
            show_.outputs.remove(removal.name);
            return Outcome{};
          }};
}

Sequencer::Step Sequencer::validate(CircleTake& circle) {
  collect_playbacks();
  TakeHead head = takes_.require(circle.id);
  head.take.set_circled(circle.circled);
  return {{TakeBook::row_of(circle.id, head)},
          [this, &circle, take = head.take] {
            takes_.set_circled(circle.id, circle.circled);
            return Outcome{take};
          },
          /*collected=*/true};
}

Sequencer::Step Sequencer::validate(RemoveTake& removal) {
  collect_playbacks();
  const TakeHead head = takes_.require(removal.id);
  if (head.take.state() == v1::TAKE_STATE_ROLLING) {
    throw ApiError(reason::kPlaybackInUse, fmt::format("take {} of {} is rolling; pause the playback first",
                                                       removal.id.number, in_quotes(removal.id.playback)));
  }
  return {takes_.removal(removal.id, head),
          [this, head] {
            takes_.release(head);
            return Outcome{};
          },
          /*collected=*/true};
}

}  // namespace camrail
