// Finds minibrots by Newton's method, to give tests deep places that nobody chose.
#pragma once

#include <cstdint>
#include <string>

#include "hadal/scene.hpp"

namespace hadal::test {

struct Minibrot {
  std::string re;
  std::string im;
  int64_t period;
  double log10_size;
};

// Starts near the boundary and steps `hops` times to a minibrot beside the last, as explorers do.
// The period about doubles with each hop, and the orbit has a close return for each.
Minibrot random_minibrot(uint32_t seed, int hops);

// A view of the minibrot at this zoom, with its nucleus this many pixels right of and above the
// centre.
Scene view_of(const Minibrot& minibrot, double log10_zoom, int width, int height, double right = 0,
              double up = 0);

}  // namespace hadal::test
