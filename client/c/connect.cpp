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
    const auto not_plain = [](std::string_view text) {
      return Refusal::invalid("the address " + in_quotes(text) + " must be tcp://HOST:PORT", "address");
    };
    if (!std::string_view(address).starts_with("tcp://")) throw not_plain(address);
    std::vector<Address> doors = Address::parse_list(address);
    for (const Address& door : doors) {
      if (door.tls || door.door != Address::Door::kTcp) throw not_plain(door.text());
    }
    follower->driver = std::make_shared<FollowerThreads>(follower->core, std::move(doors), connect_tcp);
    return follower.release();
  });
}

int64_t camrail_now_ns() { return camrail::local_ns(); }
