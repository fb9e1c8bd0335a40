#include "camrail/rail/rail.hpp"
