#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tests/support/daemon.hpp"

namespace camrail::test {

/// A fixture whose tests run against a real daemon once for each door. See `CAMRAIL_ON_BOTH_DOORS`.
class DoorTest : public testing::TestWithParam<std::string> {
 protected:
  std::string address() const { return daemon.address(GetParam()); }

  Daemon daemon;
};

}  // namespace camrail::test

#define CAMRAIL_ON_BOTH_DOORS(fixture)                                \
  INSTANTIATE_TEST_SUITE_P(, fixture, testing::Values("tcp", "grpc"), \
                           [](const auto& door) { return door.param; })
