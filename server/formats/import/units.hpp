#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

namespace camrail {

/// The metres in a unit of length, named in lower case.
inline std::optional<double> length_unit_m(std::string_view word) {
  struct Unit {
    std::string_view word;
    double metres;
  };
  for (const Unit& unit : std::initializer_list<Unit>{{"m", 1},
                                                      {"metres", 1},
                                                      {"meters", 1},
                                                      {"metre", 1},
                                                      {"meter", 1},
                                                      {"cm", 0.01},
                                                      {"centimetres", 0.01},
                                                      {"centimeters", 0.01},
                                                      {"mm", 0.001},
                                                      {"millimetres", 0.001},
                                                      {"millimeters", 0.001},
                                                      {"km", 1000},
                                                      {"ft", 0.3048},
                                                      {"feet", 0.3048},
                                                      {"in", 0.0254},
                                                      {"inches", 0.0254}}) {
    if (unit.word == word) return unit.metres;
  }
  return std::nullopt;
}

}  // namespace camrail
