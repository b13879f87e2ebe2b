// Checks every back end that is present, by each method and number type, against direct iteration.
#pragma once

#include <functional>
#include <string>

#include "engine/checks/machine.hpp"
#include "hadal/render.hpp"

namespace hadal::engine {

struct SelftestRow {
  std::string backend;
  Method method;
  Precision precision;
  // Views that this method and number type can resolve, and their sampled pixels.
  int views = 0;
  int64_t settled = 0;
  double worst_shift = 0;
  // Empty if the row passed.
  std::string failure;
};

// Reports each row as it is finished.
void selftest(const Machine& machine, Control* control,
              const std::function<void(const SelftestRow&)>& report);

// Whether the target would hand every such job to the scalar one.
bool is_same_as_scalar(const kernels::CpuTarget& target, Method method, Precision precision);

}  // namespace hadal::engine
