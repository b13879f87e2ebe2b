// Arithmetic on decimals of any length and exponent.
#pragma once

#include <cstdint>
#include <string>

namespace hadal::perturbation {

// numerator / decimal, to more digits than any zoom needs.
std::string decimal_quotient(double numerator, const std::string& decimal);

// base + step * times / over, good to 2^-fraction_bits.
std::string decimal_moved(const std::string& base, const std::string& step, int64_t times,
                          int64_t over, int64_t fraction_bits);

}  // namespace hadal::perturbation
