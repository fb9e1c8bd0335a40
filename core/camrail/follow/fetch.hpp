#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

#include "camrail/document/refusal.hpp"
#include "camrail/follow/leg_history.hpp"
#include "camrail/follow/requests.hpp"

namespace camrail {

/// Asks the daemon for what one version needs, several rails at a time, and gathers their pages.
class Fetch {
 public:
  /// It takes what rails it can from `held`. Throws `InvalidInput` at a version that it does not understand.
  Fetch(HeldVersionPtr wanted, const LegHistory::Versions& held, std::size_t limit_bytes, Requests& requests);

  const HeldVersionPtr& wanted() const noexcept { return wanted_; }
  bool awaits(std::uint64_t id) const { return asked_.contains(id); }

  /// A `ServerMessage` that it awaits.
  void take(const Fields& answer);

  bool done() const noexcept { return asked_.empty(); }
  /// Once it is done: the first refusal, or else the parts.
  const std::optional<Fault>& fault() const noexcept { return fault_; }
  VersionParts& parts() noexcept { return parts_; }

 private:
  void ask_for_more();
  void ask_for_page(std::size_t rail, std::string_view token);

  HeldVersionPtr wanted_;
  std::size_t room_bytes_;
  Requests& requests_;
  VersionParts parts_;
  std::optional<Fault> fault_;
  /// By id: the index of a rail, or past them all for the sequence.
  std::map<std::uint64_t, std::size_t> asked_;
  std::size_t next_rail_ = 0;
};

}  // namespace camrail
