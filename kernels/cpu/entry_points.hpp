// The CPU kernels, one function for each instruction set. Call them through targets.hpp.
#pragma once

#include <atomic>

#include "kernels/pixels.hpp"
#include "kernels/tables.hpp"

namespace hadal::kernels {

using EntryPoint = void(const AnyJob&, const Pixels&, const Samples&, const std::atomic<bool>& stop);

EntryPoint run_scalar;
// These take float and double jobs only.
EntryPoint run_sse4;
EntryPoint run_avx2;
EntryPoint run_avx512;
EntryPoint run_neon;

}  // namespace hadal::kernels
