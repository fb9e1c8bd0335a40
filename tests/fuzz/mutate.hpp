#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "tests/fuzz/target.hpp"

namespace camrail::fuzz {

/// Sets, clears or repeats one field at any depth, favouring values at the edges of their types.
void mutate_message(google::protobuf::Message& message, Random& random);

/// Changes one of the numbers in a text to such a value, or repeats a line.
void mutate_text(std::string& text, Random& random);

}  // namespace camrail::fuzz
