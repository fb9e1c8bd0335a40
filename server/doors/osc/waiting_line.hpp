#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "server/doors/osc/requests.hpp"

namespace camrail::osc {

/// One desk's requests that are not yet sent, in order. A stream of values takes only one place in it.
class WaitingLine {
 public:
  static constexpr std::size_t kMostWaiting = 512;

  /// A nudge replaces any that waits at its address, and a fader's value one that no command has followed.
  /// Throws `ApiError` if too many wait.
  void add(Request request);

  bool empty() const noexcept { return waiting_.empty() && again_.empty(); }

  /// The next request, and with a nudge those after it that `joined` can make one call of. It must not be
  /// empty.
  std::vector<Request> take();

  /// Has what `take` gave come next again, one at a time.
  void put_back(std::vector<Request> requests);

 private:
  std::deque<Request> waiting_;
  /// Those that were put back, the next one last. Nothing replaces them.
  std::vector<Request> again_;
};

/// One call with the effect of all that `WaitingLine::take` gave.
v1::ClientMessage joined(const std::vector<Request>& requests);

}  // namespace camrail::osc
