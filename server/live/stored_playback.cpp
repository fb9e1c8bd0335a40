#include "server/live/stored_playback.hpp"

#include <algorithm>
#include <utility>

#include "camrail/document/values.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/nudge_convert.hpp"
#include "camrail/wire/playback_convert.hpp"
#include "server/live/stored.pb.h"
#include "server/live/stored_house.hpp"

namespace camrail {
namespace {

using StoredLegs = google::protobuf::RepeatedPtrField<v1::Leg>;

void write_nudge(const Nudge& nudge, stored::Change& out) {
  out.set_is_nudge(true);
  for (std::size_t part = 0; part < nudge.parts.size(); ++part) {
    if (!nudge.parts[part]) continue;
    v1::Glide& glide = *out.add_nudge();
    glide.set_part(part);
    glide.set_to(nudge.parts[part]->to);
    glide.set_glide_ns(nudge.parts[part]->glide_ns);
  }
}

Nudge read_nudge(const stored::Change& change) {
  Nudge nudge;
  for (const v1::Glide& glide : change.nudge()) {
    if (glide.part() >= nudge.parts.size()) throw InvalidInput("", "it has a nudge that is not known");
    nudge.parts[glide.part()] = {glide.to(), glide.glide_ns()};
  }
  return nudge;
}

HandPtr hand_of(const Row& row, const stored::Playback& saved) {
  const HandPtr hand = read_hand(Fields(row.body), stored::Playback::kHandFieldNumber);
  return hand || !saved.has_nudged_ns() ? hand : std::make_shared<const Hand>();
}

class RecordWriter {
 public:
  StoredPlayback write(const PlaybackRecord& record) && {
    const PlaybackSnapshot& snapshot = record.snapshot;
    const PlannerState& planner = snapshot.planner;
    out_.set_time_s(moment_at(leg_at(planner.plan, snapshot.now_ns), snapshot.now_ns).time_s);
    *out_.mutable_settings() = to_message(planner.settings);
    out_.set_now_ns(snapshot.now_ns);
    write(snapshot.past, *out_.mutable_past());
    write(planner.plan, *out_.mutable_plan());
    out_.set_latest(index_of(planner.latest));
    if (planner.settings.pinned) out_.set_pinned(index_of(planner.settings.pinned, /*pin=*/true));
    out_.set_turned(planner.turned);
    if (planner.shuttle) out_.set_shuttle(*planner.shuttle);
    if (planner.hand) {
      out_.set_nudged_ns(planner.nudged_ns);
      write_hand(*planner.hand, *out_.mutable_hand());
    }
    if (planner.house) write_mark(*planner.house, *out_.mutable_house());
    for (const PendingChange& change : snapshot.pending) {
      stored::Change& written = write(change);
      if (change.id != 0) *written.mutable_author() = record.authors.at(change.id);
    }
    out_.set_last_id(snapshot.last_id);
    out_.set_change(record.change);
    out_.set_listed(record.listed);
    out_.set_driven(record.driven);
    if (record.controller) *out_.mutable_controller() = *record.controller;
    if (record.driver) *out_.mutable_driver() = *record.driver;
    out_.set_take(record.take);
    out_.set_recording(record.recording);
    out_.set_effective_ns(record.effective_ns);
    return {{Table::kPlaybacks, record.name, out_.SerializeAsString(), record.source()}, std::move(holds_)};
  }

 private:
  std::uint32_t index_of(const SourcePtr& source, bool pin = false) {
    auto found = std::ranges::find(holds_, source, &Hold::source);
    if (found == holds_.end()) {
      found = holds_.insert(found, {source});
      stored::Version& version = *out_.add_versions();
      version.set_revision(source->revision());
      for (const RailUse& rail : source->rails()) {
        if (!rail.held) version.add_rail_revisions(rail.revision);
      }
    }
    found->pin = found->pin || pin;
    return static_cast<std::uint32_t>(found - holds_.begin());
  }

  void write(std::span<const Leg> legs, StoredLegs& out) {
    for (const Leg& leg : legs) {
      v1::Leg& written = *out.Add();
      write_leg(leg, written);
      written.set_version(index_of(leg.source));
      out_.add_rolls(leg.roll);
    }
  }

  stored::Change& write(const PendingChange& change) {
    stored::Change& out = *out_.add_pending();
    out.set_effective_ns(change.effective_ns);
    out.set_scheduled(change.scheduled);
    out.set_id(change.id);
    out.set_at_timecode(change.at_timecode);
    out.set_early_ns(change.early_ns);
    if (const auto* line = std::get_if<DriveLine>(&change.what)) {
      out.mutable_line()->set_time_s(line->time_s);
      if (line->rate) out.mutable_line()->set_rate(*line->rate);
      out.mutable_line()->set_at_ns(line->at_ns);
    } else if (const auto* latest = std::get_if<SourcePtr>(&change.what)) {
      out.set_version(index_of(*latest));
    } else if (const auto* nudge = std::get_if<Nudge>(&change.what)) {
      write_nudge(*nudge, out);
    } else if (const auto* house = std::get_if<HouseMark>(&change.what)) {
      write_mark(*house, *out.mutable_house());
    } else {
      for (const Command& command : std::get<std::vector<Command>>(change.what)) {
        stored::Command& written = *out.add_commands();
        *written.mutable_command() = to_message(command);
        if (const SourcePtr pinned = pinned_by(command)) written.set_pinned(index_of(pinned, /*pin=*/true));
      }
    }
    return out;
  }

  stored::Playback out_;
  /// In the order of `out_`'s versions.
  std::vector<Hold> holds_;
};

stored::Playback parse_playback(const Row& row) {
  stored::Playback saved;
  if (!saved.ParseFromString(row.body)) throw InvalidInput("", "it does not parse");
  return saved;
}

const SourcePtr& version_at(std::span<const SourcePtr> versions, std::uint32_t index) {
  if (index >= versions.size()) throw InvalidInput("", "it names a version that it does not list");
  return versions[index];
}

std::vector<Leg> read_legs(const StoredLegs& legs, std::span<const SourcePtr> versions) {
  std::vector<Leg> read;
  for (const v1::Leg& leg : legs) read.push_back(to_leg(leg, versions));
  return read;
}

PendingChange read_change(const stored::Change& change, std::span<const SourcePtr> versions) {
  PendingChange read{change.effective_ns(), change.scheduled(), change.id(), {},
                     change.at_timecode(),  change.early_ns()};
  if (change.id() != 0) {
    for (const stored::Command& command : change.commands()) {
      std::get<std::vector<Command>>(read.what).push_back(to_command(
          command.command(), [&](std::uint64_t) { return version_at(versions, command.pinned()); }));
    }
  } else if (change.has_line()) {
    const stored::Line& line = change.line();
    read.what =
        DriveLine{line.time_s(), line.has_rate() ? std::optional(line.rate()) : std::nullopt, line.at_ns()};
  } else if (change.is_nudge()) {
    read.what = read_nudge(change);
  } else if (change.has_house()) {
    read.what = to_mark(change.house());
  } else {
    read.what = version_at(versions, change.version());
  }
  return read;
}

PlaybackRecord read_place(const Row& row, const stored::Playback& saved, RevisionLoader& revisions,
                          std::int64_t now_ns) {
  SourcePtr pinned;
  for (const v1::SourceVersion& version : saved.pinned_version()) {
    std::vector<std::uint64_t> rails;
    for (const v1::RailRevision& rail : version.rails()) rails.push_back(rail.revision());
    pinned = revisions.require({row.source, version.revision()}, rails);
  }
  const RestingPlace place{to_settings(saved.settings(), pinned), saved.time_s()};
  return {row.name, Playback(revisions.require(row.source, 0)->source, place, now_ns).snapshot()};
}

}  // namespace

StoredPlayback to_stored(const PlaybackRecord& record) { return RecordWriter().write(record); }

PlaybackRecord to_record(const Row& row, RevisionLoader& revisions, std::int64_t now_ns) {
  const stored::Playback saved = parse_playback(row);
  if (saved.plan().empty()) return read_place(row, saved, revisions, now_ns);
  std::vector<SourcePtr> versions;
  for (const stored::Version& version : saved.versions()) {
    const std::vector<std::uint64_t> rails(version.rail_revisions().begin(), version.rail_revisions().end());
    versions.push_back(revisions.require({row.source, version.revision()}, rails));
  }
  const SourcePtr pinned = saved.has_pinned() ? version_at(versions, saved.pinned()) : nullptr;
  PlaybackRecord record{
      .name = row.name,
      .snapshot = {.now_ns = saved.now_ns(),
                   .past = read_legs(saved.past(), versions),
                   .planner = {to_settings(saved.settings(), pinned), version_at(versions, saved.latest()),
                               read_legs(saved.plan(), versions), saved.turned(),
                               saved.has_shuttle() ? std::optional(saved.shuttle()) : std::nullopt,
                               hand_of(row, saved), saved.nudged_ns(),
                               saved.has_house() ? std::optional(to_mark(saved.house())) : std::nullopt},
                   .last_id = saved.last_id()},
      .change = saved.change(),
      .listed = saved.listed(),
      .driven = saved.driven(),
      .controller = saved.has_controller() ? std::optional(saved.controller()) : std::nullopt,
      .driver = saved.has_driver() ? std::optional(saved.driver()) : std::nullopt,
      .take = saved.take(),
      .recording = saved.recording(),
      .effective_ns = saved.effective_ns()};
  auto roll = saved.rolls().begin();
  for (std::vector<Leg>* legs : {&record.snapshot.past, &record.snapshot.planner.plan}) {
    for (Leg& leg : *legs) leg.roll = roll != saved.rolls().end() ? *roll++ : 0;
  }
  for (const stored::Change& change : saved.pending()) {
    record.snapshot.pending.push_back(read_change(change, versions));
    if (change.id() != 0) record.authors[change.id()] = change.author();
  }
  return record;
}

std::int64_t written_ns(const Row& row) { return parse_playback(row).now_ns(); }

RestingPlace salvage(const Row& row) {
  const stored::Playback saved = parse_playback(row);
  return {to_settings(saved.settings(), nullptr), saved.time_s()};
}

}  // namespace camrail
