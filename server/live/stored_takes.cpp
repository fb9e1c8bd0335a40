#include "server/live/stored_takes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "camrail/curve/checkpoint.hpp"
#include "camrail/document/names.hpp"
#include "camrail/document/values.hpp"
#include "camrail/rail/invalid_input.hpp"
#include "camrail/wire/api_error.hpp"
#include "camrail/wire/cue_convert.hpp"
#include "camrail/wire/playback_convert.hpp"
#include "camrail/wire/playback_frame.hpp"
#include "server/live/stored.pb.h"
#include "server/live/stored_house.hpp"

namespace camrail {
namespace {

constexpr int kTakeFramesPerPage = 2000;

template <typename Message>
std::optional<Message> read_take_asset(const Store& store, const std::string& name) {
  const AssetPart asset = store.read_asset(name, 0, std::numeric_limits<std::size_t>::max());
  Message message;
  if (asset.revision == 0 || !message.ParseFromString(asset.bytes)) return std::nullopt;
  return message;
}

/// One part of a take, ready to play.
struct LoadedPart {
  std::vector<Leg> legs;
  HouseLines house;
};

LoadedPart load_part(const Store& store, RevisionLoader& revisions, const TakeId& id, const v1::Take& take,
                     std::size_t index) {
  const auto part = read_take_asset<stored::TakePart>(store, id.part_asset(index));
  if (!part || part->legs().empty()) {
    throw ApiError(reason::kStorageFailed,
                   fmt::format("a stretch of take {} of {} was damaged, and set aside", id.number,
                               in_quotes(id.playback)));
  }
  checkpoint(part->legs_size() * (sizeof(Leg) + sizeof(Hand)));
  std::vector<SourcePtr> sources(take.versions_size());
  LoadedPart loaded;
  for (const v1::Leg& leg : part->legs()) {
    if (leg.version() < sources.size() && !sources[leg.version()]) {
      const v1::SourceVersion& version = take.versions(static_cast<int>(leg.version()));
      std::vector<std::uint64_t> rails;
      for (const v1::RailRevision& rail : version.rails()) {
        if (!rail.held()) rails.push_back(rail.revision());
      }
      sources[leg.version()] = revisions.require({take.source(), version.revision()}, rails);
    }
    loaded.legs.push_back(to_leg(leg, sources));
  }
  for (const stored::HouseLine& line : part->house()) loaded.house.push_back(to_line(line));
  return loaded;
}

/// A page's token is the time that its frames come after.
std::int64_t page_start_ns(const std::string& token, const TakeHead& head) {
  std::int64_t after_ns = head.after_ns;
  if (!token.empty() &&
      std::from_chars(token.data(), token.data() + token.size(), after_ns).ec != std::errc{})
    throw InvalidInput("page_token", "is not one that the daemon gave");
  return std::clamp(after_ns, head.after_ns, head.until_ns);
}

}  // namespace

std::string TakeId::head_asset() const { return fmt::format("take {} of {}", number, playback); }

std::string TakeId::part_asset(std::size_t part) const {
  return fmt::format("part {} of {}", part, head_asset());
}

std::string encode_take_head(const TakeHead& head) {
  stored::TakeHead out;
  *out.mutable_take() = head.take;
  out.set_after_ns(head.after_ns);
  out.set_until_ns(head.until_ns);
  out.mutable_part_starts_ns()->Add(head.part_starts_ns.begin(), head.part_starts_ns.end());
  return out.SerializeAsString();
}

std::optional<TakeHead> read_take_head(const Store& store, const TakeId& id) {
  const auto head = read_take_asset<stored::TakeHead>(store, id.head_asset());
  if (!head) return std::nullopt;
  return TakeHead{head->take(),
                  head->after_ns(),
                  head->until_ns(),
                  {head->part_starts_ns().begin(), head->part_starts_ns().end()}};
}

void refuse_missing_take(const TakeId& id) {
  throw ApiError(reason::kTakeNotFound,
                 fmt::format("{} has no take {}; `camrail takes` lists those that it has",
                             in_quotes(id.playback), id.number),
                 "number");
}

std::string encode_take_part(std::span<const v1::Leg> legs, std::span<const HouseLine> house) {
  stored::TakePart part;
  part.mutable_legs()->Add(legs.begin(), legs.end());
  for (const HouseLine& line : house) write_line(line, *part.add_house());
  return part.SerializeAsString();
}

FrameRate write_take_frame(std::span<const Leg> legs, std::span<const HouseLine> house, const Grid& grid,
                           const Beat& beat, std::optional<Space> space, v1::Frame& out) {
  const FrameRate own_rate = write_frame(legs, {grid.rate, space}, beat.server_ns, out);
  return house.empty() ? own_rate : label_by_house(house, grid, beat, out).rate;
}

v1::ReadTakeResponse read_take(const Store& store, RevisionLoader& revisions,
                               const v1::ReadTakeRequest& request) {
  constexpr std::size_t kBytesPerFrame = 1536;
  check_name(request.playback(), "playback");
  const TakeId id{request.playback(), request.number()};
  const std::optional<TakeHead> head = read_take_head(store, id);
  if (!head) refuse_missing_take(id);
  const std::optional<Space> space = read_space(request.space());
  const Grid grid{to_frame_rate(request.has_rate() ? request.rate() : head->take.rate(), "rate"),
                  head->take.on_house_ticks()};
  v1::ReadTakeResponse page;
  *page.mutable_take() = head->take;
  std::int64_t after_ns = page_start_ns(request.page_token(), *head);
  const std::vector<std::int64_t>& starts_ns = head->part_starts_ns;
  for (std::size_t index = 0; index < starts_ns.size(); ++index) {
    const std::int64_t until_ns = index + 1 < starts_ns.size() ? starts_ns[index + 1] : head->until_ns;
    if (until_ns <= after_ns) continue;
    const LoadedPart part = load_part(store, revisions, id, head->take, index);
    for (Beat beat = beat_after(grid, part.house, after_ns); beat.server_ns <= until_ns;
         beat = beat_after(grid, part.house, after_ns)) {
      if (page.frames_size() == kTakeFramesPerPage) {
        page.set_next_page_token(std::to_string(after_ns));
        return page;
      }
      checkpoint(kBytesPerFrame);
      write_take_frame(part.legs, part.house, grid, beat, space, *page.add_frames());
      after_ns = beat.rest_until_ns;
    }
  }
  return page;
}

}  // namespace camrail
