#include "engine/plan/textures.hpp"

#include <cmath>
#include <numbers>

#include "engine/plan/resolution.hpp"
#include "engine/scene/options.hpp"

namespace hadal::engine {
namespace {

const char* first_name_in(ChannelSet channels) {
  return std::ranges::find_if(kChannelTable,
                              [&](const ChannelInfo& info) { return channels[info.channel]; })
      ->name;
}

// Where the whole view is near one cycle, a rung may cover many periods. But a shorter one then
// lands on the cycle's nearest point to 0, so a level takes the first rung that lands about as near
// as the level's own points are.
std::vector<int32_t> cycle_rungs(const perturbation::LadderTables& ladder, int power) {
  // A level spans an octave of z^p, and a cycle's point is within half of the reference's.
  constexpr double kSpareOctaves = 2;
  const auto lands_near = [&](int32_t index, int32_t level) {
    const kernels::Rung<double>& rung = ladder.rungs[index];
    return rung.length > 0 && std::log2(perturbation::absolute(rung.terms[0])) + rung.exponent <=
                                  kSpareOctaves - 1.0 * level / power;
  };
  // The last entry is for a Julia set.
  std::vector<int32_t> rungs(ladder.rung_of_level.begin(), ladder.rung_of_level.end() - 1);
  int32_t first = 0;
  for (int32_t level = 0; level < std::ssize(rungs); ++level) {
    int32_t& own = rungs[level];
    while (first < own && !lands_near(first, level)) ++first;
    // A rung's later copies are scaled for deeper levels.
    const auto copies = std::span(ladder.rungs).first(own + 1);
    own = static_cast<int32_t>(std::ranges::upper_bound(copies, ladder.rungs[first].length, {},
                                                        &kernels::Rung<double>::length) -
                               copies.begin() - 1);
  }
  return rungs;
}

}  // namespace

ChannelSet channels_of_formula(const Scene& scene) {
  return is_rational(scene) ? kernels::kAllChannels : ChannelSet().set();
}

void check_channels(const ResolvedScene& scene, ChannelSet channels) {
  const ChannelSet added = channels & (kernels::kTextureChannels | kernels::kCycleChannels);
  if ((channels & ~channels_of_formula(*scene)).any())
    refuse("{} is not computed for {}, which has no textures or cycles", first_name_in(added),
           scene->formula);
  if (added.any() && precision_on_cpu(*scene) != Precision::kDouble)
    refuse("{} is computed in double alone, and not in {}", first_name_in(added),
           name_of(scene->precision));
  if (!has_cycles(channels)) return;
  const char* name = first_name_in(channels & kernels::kCycleChannels);
  const perturbation::Viewport& viewport = scene.viewport();
  if (viewport.formula.pure_power == 0)
    refuse("{} is for z^p + c alone, and not for the formula {}", name, excerpt(scene->formula));
  if (scene->julia) refuse("{} is not for a Julia set, whose pixels all share one cycle", name);
  if (!viewport.start.empty() || viewport.start_varies())
    refuse("{} is for orbits that start at 0, with the axes c.re and c.im", name);
  if (!scene.has_ladder() && scene->method != Method::kExact)
    refuse("{} needs fraction = log, or else the exact method", name);
  if (scene->method == Method::kPerturbation) check_channels(Algorithm::kPerturbation, channels);
}

void check_channels(Algorithm algorithm, ChannelSet channels) {
  if (algorithm == Algorithm::kPerturbation && has_cycles(channels))
    refuse(
        "{} is not computed by the perturbation method, which this view would take; the exact "
        "method has it",
        first_name_in(channels & kernels::kCycleChannels));
}

kernels::TextureTable texture_table(const Scene& scene, ChannelSet channels) {
  if (!has_textures(channels) && !has_cycles(channels)) return {};
  const Texture& texture = scene.texture;
  const double angle = std::remainder(texture.trap_angle, 360) * std::numbers::pi / 180;
  return {{.window = has_textures(channels) ? texture.iterations : 0,
           .stripe_density = texture.stripe_density,
           .trap_is_line = texture.trap == TrapShape::kLine,
           .trap_centre = {texture.trap_re, texture.trap_im},
           .trap_direction = {std::cos(angle), std::sin(angle)},
           .trap_radius = texture.trap == TrapShape::kCircle ? texture.trap_radius : 0},
          static_cast<uint32_t>(channels.to_ulong())};
}

TextureLevels texture_levels(const perturbation::LadderTables& ladder, int power) {
  TextureLevels levels = {{}, cycle_rungs(ladder, power)};
  for (const int32_t rung : ladder.rung_of_level)
    levels.lengths.push_back(ladder.rungs[rung].length);
  return levels;
}

}  // namespace hadal::engine
