// Kalles Fraktaler holds a seed or a coefficient in a double, and a deep view moves with its last
// bit: 0.1 there is 0.1000000000000000055... here.
#pragma once

#include <string>
#include <string_view>

#include "hadal/scene.hpp"
#include "perturbation/formula.hpp"

namespace hadal::engine {

// A factor such as (0.5-2i) for a polynomial, with the value that Kalles Fraktaler draws at the
// scene's zoom.
std::string kf_constant_text(const perturbation::Decimals& written, const Scene& scene);

// The sum of the terms' coefficients. Throws an InputError that names `key` if rounding it would
// move the scene's view.
perturbation::Decimals kf_constant_of(std::string_view key,
                                      const std::vector<perturbation::Term>& terms,
                                      const Scene& scene);

}  // namespace hadal::engine
