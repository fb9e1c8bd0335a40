#include "camrail/follow/fetch.hpp"

#include <utility>

#include "camrail/document/values.hpp"

namespace camrail {
namespace {

std::optional<Rail> find_baked(const LegHistory::Versions& held, std::uint64_t clock_id,
                               const VersionParts::RailPart& part) {
  for (const HeldVersionPtr& version : held) {
    if (!version->source || version->clock_id != clock_id) continue;
    for (const ShotSpec& shot : version->source->shots()) {
      for (const NamedRail* used : {&shot.rail, shot.target ? &*shot.target : &shot.rail}) {
        if (used->revision == part.revision && used->name == part.name) return used->rail;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Fetch::Fetch(HeldVersionPtr wanted, const LegHistory::Versions& held, std::size_t limit_bytes,
             Requests& requests)
    : wanted_(std::move(wanted)), room_bytes_(limit_bytes), requests_(requests) {
  refuse_unknown_fields(schema::SourceVersion::kTable, wanted_->version);
  Fields(wanted_->version).each(schema::SourceVersion::kRails, [&](const WireValue& entry) {
    const Fields rail(entry.bytes);
    parts_.rails.push_back({std::string(rail.text(schema::RailRevision::kName)),
                            rail.natural(schema::RailRevision::kRevision),
                            rail.natural(schema::RailRevision::kHeld) != 0});
    parts_.rails.back().baked = find_baked(held, wanted_->clock_id, parts_.rails.back());
  });
  if (parts_.rails.empty()) {
    parts_.rails.push_back({wanted_->name, wanted_->revision});
  } else {
    using G = schema::GetSequenceRequest;
    const std::uint64_t id =
        requests_.add(schema::ClientMessage::kGetSequence,
                      Encoder().text(G::kName, wanted_->name).natural(G::kRevision, wanted_->revision));
    asked_[id] = parts_.rails.size();
  }
  ask_for_more();
}

void Fetch::take(const Fields& answer) {
  using M = schema::ServerMessage;
  const std::size_t index = asked_.extract(answer.natural(M::kId)).mapped();
  if (!fault_ && answer.has(M::kError)) fault_ = read_fault(answer.message(M::kError));
  if (!fault_ && answer.bytes().size() > room_bytes_)
    fault_ = Refusal::too_large("it is over this follower's limit on memory").fault();
  if (fault_) return;
  room_bytes_ -= answer.bytes().size();
  if (index == parts_.rails.size()) {
    parts_.sequence = answer.message(M::kGetSequence).text(schema::GetSequenceResponse::kSequence);
  } else {
    const Fields page = answer.message(M::kGetRail);
    // Every page repeats the settings, so joined they are the rail with all its points.
    parts_.rails[index].bytes += page.text(schema::GetRailResponse::kRail);
    const std::string_view token = page.text(schema::GetRailResponse::kNextPageToken);
    if (!token.empty()) ask_for_page(index, token);
  }
  ask_for_more();
}

void Fetch::ask_for_more() {
  // Enough to spare a distant follower most round trips, and few enough that a new state waits behind little.
  constexpr std::size_t kMostAtOnce = 8;
  for (; next_rail_ < parts_.rails.size() && asked_.size() < kMostAtOnce; ++next_rail_) {
    if (!parts_.rails[next_rail_].baked) ask_for_page(next_rail_, "");
  }
}

void Fetch::ask_for_page(std::size_t rail, std::string_view token) {
  using G = schema::GetRailRequest;
  const VersionParts::RailPart& part = parts_.rails[rail];
  const std::uint64_t id = requests_.add(
      schema::ClientMessage::kGetRail,
      Encoder().text(G::kName, part.name).natural(G::kRevision, part.revision).text(G::kPageToken, token));
  asked_[id] = rail;
}

}  // namespace camrail
