// The orbit of a view's centre, one step at a time, in fixed point on GMP's limbs.
//
// An error made at step n is no worse than moving c by that error over dZ_n/dZ_1. So as that
// derivative grows, the orbit sheds the bits that can no longer matter: half of them, on average.
#pragma once

#include <gmp.h>

#include <cstdint>
#include <vector>

#include "perturbation/orbit_trap.hpp"
#include "perturbation/squarer.hpp"
#include "perturbation/viewport.hpp"

namespace hadal::perturbation {

class Reference {
 public:
  // Stands at Z_1 = C. Both parts of C must be below 2^31.
  explicit Reference(const Viewport& viewport);

  // Must not be called once |Z| exceeds 2^31.
  void step(Squarer& squarer);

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
    archive(x_);
    archive(y_);
  }

 private:
  // The last limb is the whole part, and only the top limbs are in use.
  using Magnitude = std::vector<mp_limb_t>;

  struct State {
    int64_t index = 1;
    WideComplex z = kWideZero;
    WideComplex growth = kWideOne;
    int32_t greatest_growth = 0;
    int32_t limbs_in_use = 0;
    bool x_negative = false;
    bool y_negative = false;
    OrbitTrap centre_trap;
    OrbitTrap view_trap;
    int64_t contracted_at = 0;
    int64_t centre_trapped_at = 0;
    bool view_trapped = false;
    bool at_closest_return = false;
  };

  void set_precision();
  void square_and_add(Squarer& squarer);
  void observe();

  int64_t bits_;
  Magnitude cx_;
  Magnitude cy_;
  bool cx_negative_ = false;
  bool cy_negative_ = false;
  Magnitude x_;
  Magnitude y_;
  std::vector<mp_limb_t> scratch_;
  State state_;
};

}  // namespace hadal::perturbation
