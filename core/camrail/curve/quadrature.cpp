#include "camrail/curve/quadrature.hpp"

#include <boost/math/quadrature/gauss.hpp>

namespace camrail {

const GaussRule& gauss_rule() noexcept {
  static const GaussRule kRule = [] {
    // Boost lists the centre and the positive half.
    using Gauss = boost::math::quadrature::gauss<double, GaussRule::kPoints>;
    constexpr std::size_t kCentre = GaussRule::kPoints / 2;
    GaussRule rule;
    for (std::size_t i = 0; i <= kCentre; ++i) {
      rule.nodes[kCentre - i] = -Gauss::abscissa()[i];
      rule.nodes[kCentre + i] = Gauss::abscissa()[i];
      rule.weights[kCentre - i] = rule.weights[kCentre + i] = Gauss::weights()[i];
    }
    return rule;
  }();
  return kRule;
}

}  // namespace camrail
