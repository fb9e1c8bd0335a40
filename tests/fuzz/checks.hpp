#pragma once

#include <exception>
#include <stdexcept>
#include <string>

#include "camrail/v1/error.pb.h"
#include "camrail/wire/baked_rail.hpp"

// What must hold for any input, beyond what the sanitizers see. Each check throws `Finding`.

namespace camrail::fuzz {

class Finding : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

inline void require(bool holds, const std::string& rule) {
  if (!holds) throw Finding(rule);
}

/// Every number in it is finite, and all text is UTF-8.
void check_message(const google::protobuf::Message& message);

/// It blames the input, in words.
void check_refusal(const v1::Error& error);
void check_refusal(const std::exception& failure);

/// Frames along it and beyond its ends are finite, with unit orientations.
void check_frames(const BakedRail& baked);

}  // namespace camrail::fuzz
