// The orbit of a view's centre, one step at a time, at full precision.
//
// An error made at step n is no worse than moving c by that error over dZ_n/dZ_1. So as that
// derivative grows, the orbit sheds the bits that can no longer matter: half of them, on average.
#pragma once

#include <cstdint>
#include <variant>

#include "perturbation/digit_orbit.hpp"
#include "perturbation/limb_orbit.hpp"
#include "perturbation/orbit_trap.hpp"
#include "perturbation/viewport.hpp"

namespace hadal::perturbation {

class Reference {
 public:
  // Stands at Z_1 = C. Both parts of C must be below 2^31.
  explicit Reference(const Viewport& viewport);

  // Must not be called once |Z| exceeds 2^31.
  void step(Crew& crew);

  [[nodiscard]] int64_t index() const { return state_.index; }
  [[nodiscard]] const WideComplex& z() const { return state_.z; }
  // dZ_n / dZ_1.
  [[nodiscard]] const WideComplex& growth() const { return state_.growth; }
  // |Z|^2 - radius^2, rounded only at the end.
  [[nodiscard]] WideReal margin(double radius) const;

  // Whether the centre, or all of the view, has been proved never to escape.
  [[nodiscard]] bool centre_is_trapped() const { return state_.centre_trapped_at > 0; }
  [[nodiscard]] bool view_is_trapped() const { return state_.view_trapped; }
  // Whether the orbit has been trapped for so long that following it can show nothing new. Unless
  // the whole view is trapped, that is only said at the cycle's closest return to 0: elsewhere,
  // pixels may differ from it by less than its rounding.
  [[nodiscard]] bool has_settled() const;

  // A guess, from 0 to 1, at the share of the work done. Most references end where the view's
  // pixels part from them, which takes the derivative to the zoom.
  [[nodiscard]] double progress(int64_t limit) const;

  // Passes everything that a step changes to `archive`, to save or to restore.
  template <class Archive>
  void serialise(Archive& archive) {
    archive(state_);
    std::visit([&](auto& orbit) { orbit.serialise(archive); }, orbit_);
  }

 private:
  using Orbit = std::variant<DigitOrbit, LimbOrbit>;

  struct State {
    int64_t index = 1;
    WideComplex z = kWideZero;
    WideComplex growth = kWideOne;
    int32_t greatest_growth = 0;

    OrbitTrap centre_trap;
    OrbitTrap view_trap;
    int64_t contracted_at = 0;
    int64_t centre_trapped_at = 0;
    bool view_trapped = false;
    bool at_closest_return = false;
  };

  static Orbit quickest_orbit(const Viewport& viewport, int64_t bits);
  void observe();

  int64_t bits_;
  Orbit orbit_;
  State state_;
};

}  // namespace hadal::perturbation
