// Any formula's orbit in plain MPFR, and what each step does to the points around it.
#pragma once

#include <vector>

#include "perturbation/big_orbit.hpp"
#include "perturbation/big_polynomial.hpp"

namespace hadal::perturbation {

// A step, to first order.
struct Tangent {
  WideMap by_z = {};
  WideComplex by_parameter = kWideOne;
  // The derivative of that by z.
  WideComplex by_both = kWideZero;
  // How far z may move before any fold takes its other side.
  WideReal fold_room = {};
  // The operands of the folds that have a row, in order.
  std::vector<WideParts> fold_operands;
};

class FormulaOrbit final : public BigOrbit {
 public:
  // It is as precise as the parameter, and its first step takes the formula's `line`.
  FormulaOrbit(Formula formula, BigComplex parameter, const BigComplex& z, int line = 0);

  void step();
  void step(int64_t fraction_bits, Crew& /*crew*/) override { step(fraction_bits); }
  void step(int64_t fraction_bits);
  [[nodiscard]] WideComplex rounded() const override { return joined(parts_); }
  [[nodiscard]] BigComplex value() const override { return z_.value; }

  [[nodiscard]] const BigComplex& z() const { return z_.value; }
  [[nodiscard]] const WideParts& parts() const { return parts_; }
  // The line that the next step takes.
  [[nodiscard]] int line() const { return line_; }

  // These three are of the last step.
  [[nodiscard]] const Tangent& tangent() const { return tangent_; }
  [[nodiscard]] int degree() const { return degree_; }
  // At most how many times farther apart it took points within `radius` of the orbit's.
  [[nodiscard]] WideReal stretch_within(const WideReal& radius) const;

 private:
  struct Operand {
    BigComplex value;
    WideMap slope;
  };
  struct Algebra;

  void step_polynomial();

  Formula formula_;
  BigComplex parameter_;
  BigPolynomial polynomial_;
  std::vector<WideComplex> parameter_slopes_;
  // Of the second derivative's coefficients.
  std::vector<WideReal> bend_sizes_;
  Operand z_;
  Operand stored_;
  BigComplex spare_;
  BigComplex other_spare_;
  WideParts parts_;
  WideReal size_before_ = {};
  Tangent tangent_;
  int line_;
  int degree_;
};

}  // namespace hadal::perturbation
