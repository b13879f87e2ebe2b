#include "engine/formats/kf_constants.hpp"

#include <fmt/format.h>

#include "engine/formats/decimal_math.hpp"
#include "engine/scene/numbers.hpp"
#include "perturbation/viewport.hpp"

namespace hadal::engine {
namespace {

bool shows_last_bit(const Scene& scene) {
  // Here 2^-53 is 1/3000 pixel of a picture 10000 high.
  constexpr int kDeepestBlindZoomBits = 30;
  return perturbation::rounded_decimal(scene.zoom).exponent > kDeepestBlindZoomBits;
}

}  // namespace

std::string kf_constant_text(const perturbation::Decimals& written, const Scene& scene) {
  const auto part = [&](const std::string& decimal) {
    return shows_last_bit(scene) ? nearest_double_decimal(decimal) : decimal_sum(decimal, "0");
  };
  const std::string re = part(written.re);
  const std::string im = part(written.im);
  if (im == "0") return re.starts_with('-') ? "(" + re + ")" : re;
  return fmt::format("({}{}{}i)", re, im.starts_with('-') ? "" : "+", im);
}

perturbation::Decimals kf_constant_of(std::string_view key,
                                      const std::vector<perturbation::Term>& terms,
                                      const Scene& scene) {
  perturbation::Decimals sum;
  for (const perturbation::Term& term : terms) {
    for (const auto part : {&perturbation::Decimals::re, &perturbation::Decimals::im}) {
      const std::string& addend = term.coefficient.*part;
      if (addend != "0") sum.*part = sum.*part == "0" ? addend : decimal_sum(sum.*part, addend);
    }
  }
  for (const std::string& decimal : {sum.re, sum.im}) {
    if (shows_last_bit(scene) && !is_exactly_a_double(decimal)) {
      throw InputError(fmt::format(
          "{}: Kalles Fraktaler would round {} to 53 bits, which moves a view this deep", key,
          excerpt(decimal)));
    }
  }
  return sum;
}

}  // namespace hadal::engine
