#include "engine/render/job_tables.hpp"

#include <algorithm>
#include <span>

namespace hadal::engine {
namespace {

using kernels::complex_cast;

template <class Number>
kernels::Complex<Number> narrowed(const kernels::Complex<double>& z) {
  return complex_cast<Number>(z);
}

template <class Number>
kernels::Rung<Number> narrowed(const kernels::Rung<double>& rung) {
  kernels::Rung<Number> result = {
      rung.length, rung.level, rung.exponent, rung.shape, complex_cast<Number>(rung.tilt), {}};
  std::ranges::transform(rung.terms, result.terms.begin(), complex_cast<Number, double>);
  return result;
}

template <class Number>
kernels::Leap<Number> narrowed(const kernels::Leap<double>& leap) {
  kernels::Leap<Number> result = {leap.length, Number(leap.scale), {}};
  std::ranges::transform(leap.terms, result.terms.begin(), complex_cast<Number, double>);
  return result;
}

template <class Number>
kernels::SpiralCentre<Number> narrowed(const kernels::SpiralCentre<double>& centre) {
  return {complex_cast<Number>(centre.point), kernels::WordOf<Number>(centre.inverse_norm)};
}

template <class Number>
kernels::Landmark<Number> narrowed(const kernels::Landmark<double>& mark) {
  return {complex_cast<Number>(mark.mantissa), Number(mark.margin), mark.exponent,
          mark.margin_exponent};
}

template <class Number>
JobTables narrowed_job(const kernels::Job<double>& job) {
  using Word = kernels::WordOf<Number>;
  JobTables result;
  const auto narrowed_table = [&](const auto& table) {
    auto rows = std::make_shared<std::vector<decltype(narrowed<Number>(*table.rows))>>();
    rows->reserve(table.size);
    for (const auto& row : std::span(table.rows, table.size))
      rows->push_back(narrowed<Number>(row));
    result.owned.push_back(rows);
    return table_of(*rows);
  };
  const kernels::View<double>& view = job.view;
  result.job = kernels::Job<Number>{
      .view = {complex_cast<Number>(view.centre), view.reach_exponent, Number(view.pixel_size),
               Word(view.escape_norm), Word(view.inverse_log_escape), view.limit, view.seek_traps,
               view.cancelled_norm > 0 ? kernels::kCancelledNorm<Number> : 0},
      .ladder = {narrowed_table(job.ladder.rungs), job.ladder.rung_of_level,
                 Word(job.ladder.jump_norm), job.ladder.confirm_escape},
      .spirals = {narrowed_table(job.spirals.centres), job.spirals.leap_of_level,
                  narrowed_table(job.spirals.leaps)},
      .orbit = {narrowed_table(job.orbit.points), job.orbit.landmark_of_point,
                narrowed_table(job.orbit.landmarks)}};
  return result;
}

}  // namespace

JobTables in_precision(const kernels::Job<double>& job, Precision precision) {
  if (precision == Precision::kFloat) return narrowed_job<float>(job);
  if (precision == Precision::kFloatPair) return narrowed_job<kernels::FloatPair>(job);
  return {job, {}};
}

int digits_of(Precision precision) {
  if (precision == Precision::kFloat) return kernels::NumberTraits<float>::kDigits;
  if (precision == Precision::kFloatPair) return kernels::NumberTraits<kernels::FloatPair>::kDigits;
  return kernels::NumberTraits<double>::kDigits;
}

}  // namespace hadal::engine
