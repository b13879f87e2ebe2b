// A kernel is a state machine. Each stage does a short, bounded piece of one pixel's work and names
// the stage that comes next, judging by that pixel's state alone. Schedulers only choose the order
// in which pixels are served, so no value depends on them.
//
// A kernel provides:
//   Pixel                       the state, with for_each_field(stage, visitor)
//   kStages                     one more than its last stage
//   start(pixel, point)         returns the first stage
//   advance<kStage>(pixel)      returns the next stage
//   position(pixel)             z, once it has escaped
//   derivative(pixel)           dz per pixel, likewise, if kDerivative
#pragma once

#include "kernels/arithmetic/scalar.hpp"

namespace hadal::kernels {

// The stages that end a pixel's work. A kernel numbers its own from kFirstWorkingStage.
constexpr int kEscaped = 0;
constexpr int kUnfinished = 1;
constexpr int kTrapped = 2;
constexpr int kGlitched = 3;
constexpr int kFirstWorkingStage = 4;

// Stands in for the derivative in a kernel that was not asked for it.
struct NoDerivative {};

}  // namespace hadal::kernels
