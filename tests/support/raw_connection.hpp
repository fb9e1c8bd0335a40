#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "camrail/document/framing.hpp"
#include "camrail/v1/camrail.pb.h"

namespace camrail::test {

/// A bare loopback socket to the TCP door, for what the client library would never do.
class RawConnection {
 public:
  explicit RawConnection(std::uint16_t port);
  ~RawConnection();

  RawConnection(const RawConnection&) = delete;
  RawConnection& operator=(const RawConnection&) = delete;

  /// Sends the bytes as they are. False if the daemon has taken none for a second, or has closed.
  bool send_bytes(std::string_view bytes) const;
  bool send(const v1::ClientMessage& request) const;

  /// Says that no more will be sent.
  void end_input() const;

  /// Nothing once the daemon has closed. Throws when patience runs out.
  std::optional<v1::ServerMessage> receive();

 private:
  int socket_;
  FrameReader reader_{std::size_t{4} << 20U};
};

}  // namespace camrail::test
