// What orbit textures and interior cycles ask of a plan.
#pragma once

#include <vector>

#include "engine/plan/path.hpp"
#include "engine/scene/channels.hpp"
#include "perturbation/series/ladder_tables.hpp"

namespace hadal::engine {

inline bool has_textures(ChannelSet channels) {
  return (channels & kernels::kTextureChannels).any();
}
inline bool has_cycles(ChannelSet channels) { return (channels & kernels::kCycleChannels).any(); }

// All of them, less textures and cycles for the formulas that divide.
ChannelSet channels_of_formula(const Scene& scene);

// Throws an InputError that names the first of these channels that the scene cannot have.
void check_channels(const ResolvedScene& scene, ChannelSet channels);
// The same, once the algorithm is known.
void check_channels(Algorithm algorithm, ChannelSet channels);

// Empty if the ordinary kernels compute all of these. It has no table of rungs yet.
kernels::TextureTable texture_table(const Scene& scene, ChannelSet channels);

// The tables of a TextureTable.
struct TextureLevels {
  std::vector<int64_t> lengths;
  std::vector<int32_t> cycle_rungs;
};

// For a ladder of z^power + c.
TextureLevels texture_levels(const perturbation::LadderTables& ladder, int power);

}  // namespace hadal::engine
