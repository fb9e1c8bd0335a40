#pragma once

#include "camrail/client/credentials.hpp"
#include "camrail/link/transport.hpp"

namespace camrail {

// These throw `Refusal`. A stop ends the connection, even while it is being made.

/// By whichever door the address names.
std::unique_ptr<Transport> connect_door(const Address& address, const Credentials& credentials,
                                        Deadline deadline, const std::stop_token& stop);

std::unique_ptr<Transport> connect_grpc(const Address& address, const Credentials& credentials,
                                        Deadline deadline, const std::stop_token& stop);

/// The PEM of `credentials.ca_file`; empty if it names none.
std::string trusted_certificates(const Credentials& credentials);

}  // namespace camrail
