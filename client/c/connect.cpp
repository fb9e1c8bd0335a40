// The C API's follower that has its own threads and socket.
#include <memory>

#include "camrail/c/follower.hpp"
#include "camrail/c/guard.hpp"
#include "camrail/link/follower_threads.hpp"

camrail_follower* camrail_follower_connect(const char* address, const char* playback,
                                           const camrail_follower_options* options, camrail_error* error) {
  using namespace camrail;
  std::unique_ptr<camrail_follower> follower(camrail_follower_new(playback, options, error));
  if (!follower) return nullptr;
  return c::guarded(error, [&] {
    c::require(address, "address");
    if (!std::string_view(address).starts_with("tcp://"))
      throw Refusal::invalid("the address " + in_quotes(address) + " must be tcp://HOST:PORT", "address");
    follower->driver = std::make_shared<FollowerThreads>(
        follower->core, [door = Address::parse(address)](Deadline deadline, const std::stop_token& stop) {
          return connect_tcp(door, deadline, stop);
        });
    return follower.release();
  });
}

int64_t camrail_now_ns() { return camrail::local_ns(); }
