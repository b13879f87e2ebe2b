// Iteration as a textbook has it, sharing no code with Hadal: the check on the oracle itself.
#pragma once

#include <boost/multiprecision/mpfr.hpp>
#include <cstdint>
#include <functional>

namespace hadal::test {

using Digits = boost::multiprecision::number<boost::multiprecision::mpfr_float_backend<1300>,
                                             boost::multiprecision::et_off>;

struct Plain {
  Digits x = 0;
  Digits y = 0;

  friend Plain operator+(const Plain& a, const Plain& b) { return {a.x + b.x, a.y + b.y}; }
  friend Plain operator*(const Plain& a, const Plain& b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
  }
  [[nodiscard]] Digits norm() const { return x * x + y * y; }
};

// z_(n+1), given z_n, c and n.
using PlainStep = std::function<Plain(const Plain&, const Plain&, int64_t)>;

struct PlainEscape {
  int64_t count = -1;
  double norm = 0;
  double norm_before = 0;
};

inline PlainEscape plain_escape(const PlainStep& step, Plain z, const Plain& c, int64_t limit,
                                double radius) {
  double before = 0;
  for (int64_t count = 0; count <= limit; ++count) {
    const Plain rough = {z.x.convert_to<double>(), z.y.convert_to<double>()};
    const auto norm = rough.norm().convert_to<double>();
    if (norm > radius * radius) return {count, norm, before};
    before = norm;
    z = step(z, c, count);
  }
  return {};
}

inline Plain plain_quadratic(const Plain& z, const Plain& c, int64_t /*count*/) {
  return z * z + c;
}

}  // namespace hadal::test
