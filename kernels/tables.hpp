// The plain data that a kernel reads: the view, and tables worked out from the reference orbit.
// docs/numerics.md derives them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>

#include "kernels/arithmetic/wide.hpp"

namespace hadal::kernels {

// Rows in host or device memory, owned by someone else.
template <class Row>
struct Table {
  const Row* rows = nullptr;
  int32_t size = 0;
};

// A sum this much smaller than its terms, in norm, has lost 5/8 of its digits. Any lower and too
// few digits are left to follow; any higher and float flags pixels by mere chance.
template <class Number>
constexpr WordOf<Number> kCancelledNorm =
    power_of_two<WordOf<Number>>(-2 * (NumberTraits<Number>::kDigits * 5 / 8));

template <class Number>
struct View {
  Complex<Number> centre;
  // Offsets from the centre are in units of 2^reach_exponent, which no pixel's offset exceeds.
  int32_t reach_exponent;
  Number pixel_size;
  WordOf<Number> escape_norm;
  // 1 / log2(escape_norm).
  WordOf<Number> inverse_log_escape;
  int64_t limit;
  // Off only to measure or test the arithmetic alone: interior pixels then run to the limit.
  bool seek_traps = true;
  // A pixel is flagged below this. It is 0 only in tests of what the flag prevents.
  WordOf<Number> cancelled_norm = kCancelledNorm<Number>;
};

// Above this degree a jump costs more than the few bare steps that a wider radius saves.
constexpr int kSeriesDegree = 8;
constexpr int kSeriesTerms = (kSeriesDegree + 1) * (kSeriesDegree + 2) / 2;

// Where a rung keeps the coefficient of w^i y^j.
HADAL_FN constexpr int term_index(int i, int j) { return j * (2 * kSeriesDegree + 3 - j) / 2 + i; }

// A term's place in a rung's shape: a byte each for the degree in w of the terms free of y, for the
// total degree of the others, and for their degree in y. Degrees are in unary, so that shapes
// combine by OR.
HADAL_FN constexpr uint32_t shape_bits(int i, int j) {
  const uint32_t total = (1U << (i + j)) - 1;
  return j == 0 ? total : total << 8 | ((1U << j) - 1) << 16;
}

HADAL_FN int shape_degree(uint32_t shape, int byte) {
#ifdef __CUDA_ARCH__
  return __popc(shape >> 8 * byte & 0xFF);
#else
  return __builtin_ctz(~(shape >> 8 * byte & 0xFF));
#endif
}

// `length` iterations in one jump, from any z with |z^p| <= 2^-level. With y the pixel's offset and
// w = z^p 2^level + tilt y, it lands on 2^exponent times the sum of terms[i, j] w^i y^j.
template <class Number>
struct Rung {
  int64_t length;
  int32_t level;
  int32_t exponent;
  // Which terms are not zero, as shape_bits.
  uint32_t shape;
  Complex<Number> tilt;
  std::array<Complex<Number>, kSeriesTerms> terms;
};

// With no rungs, the series kernel iterates directly.
template <class Number>
struct Ladder {
  Table<Rung<Number>> rungs;
  // The longest rung that holds at each level; the last entry serves all deeper ones.
  Table<int32_t> rung_of_level;
  // A pixel jumps when |z|^2 is below this, and takes bare steps otherwise.
  WordOf<Number> jump_norm = 0;
  // Set when the escape radius is so small that a jump could pass over the first escape.
  bool confirm_escape = false;
};

// A spiral is left at 2^(-40/degree) of its radius, and each bit of the rest takes bare steps.
constexpr int kLeapDegree = 64;
constexpr int kLeapLevelsPerOctave = 4;
// A pixel that is closer still takes the last leap again.
constexpr int kLeapLevels = 12 * kLeapLevelsPerOctave;

// `length` bare steps along a spiral, from any z with w = (z - terms[0]) scale in the unit disc. It
// lands on the sum of terms[i] w^i.
template <class Number>
struct Leap {
  int64_t length;
  Number scale;
  std::array<Complex<Number>, kLeapDegree + 1> terms;
};

// A point of a weakly repelling cycle.
template <class Number>
struct SpiralCentre {
  Complex<Number> point;
  // 1 / radius^2, where its levels begin.
  WordOf<Number> inverse_norm;
};

// Most views have none.
template <class Number>
struct Spirals {
  Table<SpiralCentre<Number>> centres;
  // One entry for nowhere, and then kLeapLevels for each centre.
  Table<int32_t> leap_of_level;
  // Leap 0, of no length, stands for none.
  Table<Leap<Number>> leaps;
};

// A point of the reference orbit that plain arithmetic cannot step onto: tiny, close to the escape
// radius, or the last.
template <class Number>
struct Landmark {
  Complex<Number> mantissa;
  // |Z|^2 - R^2, over 2^margin_exponent.
  Number margin;
  int32_t exponent;
  int32_t margin_exponent;
};

// A point below 2^kTinyOrbitExponent is a landmark. Its product with a scaled float delta, and that
// product's second word, must stay in range.
constexpr int kTinyOrbitExponent = -20;

template <class Number>
struct Orbit {
  // Z_0 = 0 onward; NaN where there is a landmark, which fails every test of the plain loop.
  Table<Complex<Number>> points;
  // For each point, its landmark, or 0, a placeholder.
  Table<int32_t> landmark_of_point;
  Table<Landmark<Number>> landmarks;
};

template <class NumberType>
struct Job {
  using Number = NumberType;

  View<Number> view;
  Ladder<Number> ladder;
  Spirals<Number> spirals;
  // The perturbation kernel runs when there is an orbit, and the series kernel otherwise.
  Orbit<Number> orbit;

  template <class Visitor>
  void for_each_table(Visitor visit) {
    visit(ladder.rungs);
    visit(ladder.rung_of_level);
    visit(spirals.centres);
    visit(spirals.leap_of_level);
    visit(spirals.leaps);
    visit(orbit.points);
    visit(orbit.landmark_of_point);
    visit(orbit.landmarks);
  }
};

using AnyJob = std::variant<Job<float>, Job<FloatPair>, Job<double>>;

}  // namespace hadal::kernels
