// Turns saved rungs into the tables that the series kernel reads.
#pragma once

#include <span>
#include <vector>

#include "kernels/tables.hpp"
#include "perturbation/ladder_builder.hpp"

namespace hadal::perturbation {

struct LadderTables {
  std::vector<kernels::Rung<double>> rungs;
  std::vector<int32_t> rung_of_level;

  // The first level whose rung is at least this long, or the table's size if none is.
  [[nodiscard]] int32_t first_level_reaching(int64_t length) const;
};

LadderTables ladder_tables(std::span<const SavedRung> saved, double tolerance);

}  // namespace hadal::perturbation
