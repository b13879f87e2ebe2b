#include "perturbation/limbs.hpp"

namespace hadal::perturbation {

void multiply_high(mp_limb_t* product, const mp_limb_t* a, const mp_limb_t* b, mp_size_t size) { mpn_mul_n(product, a, b, size); }

}  // namespace hadal::perturbation
