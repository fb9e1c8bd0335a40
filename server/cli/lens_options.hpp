#pragma once

#include "camrail/v1/output.pb.h"
#include "server/cli/command.hpp"

namespace camrail::cli {

inline constexpr Option kZoom{"--zoom", "MM=COUNT,...",
                              "FreeD's zoom counts, as in 24=0,70=65535; default: 100 a millimetre"};
inline constexpr Option kFocus{"--focus", "METRES=COUNT,...",
                               "FreeD's focus counts, as in 0.5=0,20=65535; default: 100 a metre"};

/// Gives `output` the `zoom` and `focus` of those options, where they were given. Throws `UsageError`.
void read_lens_maps(const Arguments& arguments, v1::Output& output);

}  // namespace camrail::cli
