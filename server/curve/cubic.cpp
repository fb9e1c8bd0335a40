#include "camrail/curve/vec.hpp"
