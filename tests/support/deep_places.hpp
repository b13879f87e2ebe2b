// Deep places that nobody chose, in any formula.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>

#include "hadal/scene.hpp"

namespace hadal::test {

using Options = std::initializer_list<std::pair<const char*, const char*>>;

// A small view of the whole set, with these options.
Scene scene_with(Options options);

// A view at 10^digits, a little off a Misiurewicz point, in which most pixels escape.
Scene beside_misiurewicz_point(const Scene& whole, int digits, uint32_t seed = 1);

// The same on a minibrot beside such a point, which is about twice as deep.
Scene on_minibrot(const Scene& whole, int digits, uint32_t seed = 1);

}  // namespace hadal::test
