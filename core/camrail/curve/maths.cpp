// Each function reduces its argument exactly, or to twice a double's precision, and then sums Taylor's
// series.
#include "camrail/curve/maths.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>

#include "camrail/curve/polynomial.hpp"

namespace camrail::maths {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

/// A number as the sum of a double and what that leaves over.
struct Pair {
  double high;
  double low;
};

constexpr Pair kHalfPi{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
/// The first parts are short, so that a whole multiple of them is exact (Cody and Waite).
constexpr std::array<double, 3> kHalfPiParts{0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
constexpr Pair kLnTwoParts{0x1.62e42feep-1, 0x1.a39ef35793c76p-33};

/// atan(k / 16).
constexpr std::array<Pair, 17> kSixteenths{{{0, 0},
                                            {0x1.ff55bb72cfdeap-5, -0x1.c934d86d23f1dp-60},
                                            {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
                                            {0x1.7b97b4bce5b02p-3, 0x1.347b0b4f881cap-58},
                                            {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                            {0x1.362773707ebccp-2, -0x1.963a544b672d8p-57},
                                            {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
                                            {0x1.a64eec3cc23fdp-2, -0x1.24dec1b50b7ffp-56},
                                            {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                            {0x1.0657e94db30dp-1, -0x1.d5b495f6349e6p-56},
                                            {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
                                            {0x1.345f01cce37bbp-1, 0x1.1021137c71102p-55},
                                            {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                            {0x1.5d58987169b18p-1, 0x1.0028e4bc5e7cap-57},
                                            {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
                                            {0x1.819d0b7158a4dp-1, -0x1.bf76229d3b917p-56},
                                            {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}}};

/// Knuth's.
Pair exact_sum(double a, double b) noexcept {
  const double sum = a + b;
  const double b_taken = sum - a;
  return {sum, (a - (sum - b_taken)) + (b - b_taken)};
}

/// Dekker's, which needs no fused multiply-add.
Pair exact_product(double a, double b) noexcept {
  const auto halves = [](double whole) {
    const double spread = whole * (0x1p27 + 1);
    const double high = spread - (spread - whole);
    return Pair{high, whole - high};
  };
  const Pair x = halves(a);
  const Pair y = halves(b);
  const double product = a * b;
  return {product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

/// 1/first!, then sign/(first + step)!, and so on.
template <std::size_t N>
constexpr Polynomial<N> over_factorials(int first, int step, double sign) {
  Polynomial<N> terms{};
  double factorial = 1;
  for (int n = 1, next = first, found = 0; found < static_cast<int>(N); ++n) {
    factorial *= n;
    if (n != next) continue;
    terms[found] = (found % 2 == 0 ? 1 : sign) / factorial;
    ++found;
    next += step;
  }
  return terms;
}

/// 1/3, sign/5, 1/7, and so on.
template <std::size_t N>
constexpr Polynomial<N> over_odd_numbers(double sign) {
  Polynomial<N> terms{};
  for (std::size_t i = 0; i < N; ++i) terms[i] = (i % 2 == 0 ? 1 : sign) / static_cast<double>(2 * i + 3);
  return terms;
}

/// For a tangent from 0 to 1.
Pair small_atan(double tangent) noexcept {
  constexpr auto kTerms = over_odd_numbers<6>(-1);
  // Rounding down keeps both parts positive, so nothing cancels.
  const auto below = static_cast<std::size_t>(static_cast<int>(tangent * 16));
  const double known = static_cast<double>(below) / 16;
  const double rest = (tangent - known) / (1 + tangent * known);
  const double square = rest * rest;
  const Pair& start = kSixteenths[below];
  return {start.high, rest + (start.low - rest * square * evaluate_in_pairs(kTerms, square))};
}

/// `x` is positive and finite. The series is that of 2 atanh((m - 1) / (m + 1)).
Pair long_log(double x) noexcept {
  constexpr auto kTerms = over_odd_numbers<11>(1);
  int twos = 0;
  double m = std::frexp(x, &twos);
  if (m < std::numbers::sqrt2 / 2) {
    m *= 2;
    --twos;
  }
  const Pair divisor = exact_sum(m, 1);
  const double s = (m - 1) / divisor.high;
  const Pair back = exact_product(s, divisor.high);
  const double s_low = (((m - 1) - back.high) - back.low - s * divisor.low) / divisor.high;
  const double square = s * s;
  const double tail = 2 * (s * square * evaluate(kTerms, square) + s_low * (1 + square));
  const Pair sum = exact_sum(twos * kLnTwoParts.high, 2 * s);
  return exact_sum(sum.high, sum.low + (tail + twos * kLnTwoParts.low));
}

double long_exp(Pair x) noexcept {
  constexpr auto kTerms = over_factorials<13>(2, 1, 1);
  constexpr double kOutOfRange = 750;
  if (!(std::abs(x.high) < kOutOfRange)) return x.high < 0 ? 0 : x.high * kInfinity;
  const double twos = std::floor(x.high / std::numbers::ln2 + 0.5);
  const Pair r = exact_sum(x.high - twos * kLnTwoParts.high, x.low - twos * kLnTwoParts.low);
  return std::ldexp(1 + (r.high + (r.low + r.high * r.high * evaluate(kTerms, r.high))),
                    static_cast<int>(twos));
}

}  // namespace

SineCosine sin_cos(double x) noexcept {
  constexpr auto kSineTerms = over_factorials<8>(3, 2, -1);
  constexpr auto kCosineTerms = over_factorials<8>(4, 2, -1);
  if (!std::isfinite(x)) return {kNotANumber, kNotANumber};
  if (x == 0) return {x, 1};
  if (std::abs(x) > 0x1p20) x = std::fmod(x, 4 * kHalfPi.high);
  const double quarters = std::floor(x / kHalfPi.high + 0.5);
  const Pair coarse = exact_sum(x - quarters * kHalfPiParts[0], -quarters * kHalfPiParts[1]);
  const Pair r = exact_sum(coarse.high, coarse.low - quarters * kHalfPiParts[2]);
  const double square = r.high * r.high;
  const double s = r.high + (r.low - r.high * square * evaluate_in_pairs(kSineTerms, square));
  const Pair head = exact_sum(1, -square / 2);
  const double c =
      head.high + (head.low + (square * square * evaluate_in_pairs(kCosineTerms, square) - r.high * r.low));
  switch (static_cast<unsigned>(static_cast<int>(quarters)) % 4) {
    case 0:
      return {s, c};
    case 1:
      return {c, -s};
    case 2:
      return {-s, -c};
    default:
      return {-c, s};
  }
}

double atan(double x) noexcept { return atan2(x, 1); }

double atan2(double y, double x) noexcept {
  const double rise = std::abs(y);
  const double run = std::abs(x);
  if (std::isnan(rise + run)) return kNotANumber;
  const bool steep = rise > run;
  const double lesser = steep ? run : rise;
  const double greater = steep ? rise : run;
  const Pair angle = small_atan(lesser == greater ? (lesser == 0 ? 0 : 1) : lesser / greater);
  const double quarters = steep ? 1 : (std::signbit(x) ? 2 : 0);
  const double sign = steep != std::signbit(x) ? -1 : 1;
  const double high = quarters * kHalfPi.high + sign * angle.high;
  return std::copysign(high + (quarters * kHalfPi.low + sign * angle.low), y);
}

double cbrt(double x) noexcept {
  if (x == 0 || !std::isfinite(x)) return x;
  int twos = 0;
  double m = std::frexp(std::abs(x), &twos);
  const int spare = (twos % 3 + 3) % 3;
  m *= 1 << spare;
  // From within 9%, two steps of Halley's method and one of Newton's reach the last bit.
  double root = 0.75 + 0.22 * m;
  for (int step = 0; step < 2; ++step) {
    const double cube = root * root * root;
    root *= (cube + 2 * m) / (2 * cube + m);
  }
  root -= (root - m / (root * root)) / 3;
  return std::copysign(std::ldexp(root, (twos - spare) / 3), x);
}

double log(double x) noexcept {
  if (x > 0) return x == kInfinity ? x : long_log(x).high;
  return x == 0 ? -kInfinity : kNotANumber;
}

double pow(double x, double y) noexcept {
  if (y == 0) return 1;
  if (y == 1) return x;
  if (y == 0.5) return std::sqrt(x);
  if (const bool ordinary = x > 0 && x < kInfinity; !ordinary) return long_exp({y * log(x), 0});
  const Pair logarithm = long_log(x);
  const Pair product = exact_product(y, logarithm.high);
  return long_exp({product.high, product.low + y * logarithm.low});
}

}  // namespace camrail::maths
