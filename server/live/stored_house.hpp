#pragma once

#include "server/live/house_line.hpp"

namespace camrail {

namespace stored {
class HouseLine;
class HouseMark;
}  // namespace stored

// House time as the store keeps it. Reading throws `InvalidInput`.

void write_line(const HouseLine& line, stored::HouseLine& out);
HouseLine to_line(const stored::HouseLine& line);

void write_mark(const HouseMark& mark, stored::HouseMark& out);
HouseMark to_mark(const stored::HouseMark& mark);

}  // namespace camrail
