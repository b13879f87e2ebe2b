// Stores the reference orbit for the perturbation kernel, 20 bytes a step.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/tables.hpp"
#include "perturbation/reference.hpp"

namespace hadal::perturbation {

// The orbit ends once |Z| passes this. A pixel's smooth count is continuous to 1/2000 across any
// larger escape radius, so it no longer matters which step is the first past it.
constexpr double kSmoothRadius = 256;

struct OrbitTables {
  std::vector<Complex> points;
  std::vector<int32_t> landmark_of_point;
  std::vector<kernels::Landmark<double>> landmarks;
};

class OrbitBuilder {
 public:
  OrbitBuilder(const Viewport& viewport, double escape_radius);

  // Goes on until the orbit is complete or the reference stands at `index`. Throws
  // std::length_error past 2^31 points.
  void build_to(int64_t index, int threads = 1);

  [[nodiscard]] bool is_complete() const;
  [[nodiscard]] const Reference& reference() const { return reference_; }

  // Ends the orbit where the reference stands.
  OrbitTables finish() &&;

 private:
  void record(bool last);

  Reference reference_;
  double escape_radius_;
  int32_t spacing_exponent_;
  OrbitTables tables_;
};

}  // namespace hadal::perturbation
