#pragma once

#include "server/formats/import/reading.hpp"

namespace camrail::importing {

/// Notes what a file's points show that its author is unlikely to have meant: a camera that is upside down,
/// or a cut between two frames, which a rail sweeps through.
void warn_of_misreading(Reading& reading);

}  // namespace camrail::importing
