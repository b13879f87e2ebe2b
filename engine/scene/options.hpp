// A scene's keys, for the command line and for scene files alike. Those of its look are in
// look_options.hpp.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "hadal/scene.hpp"

namespace hadal::engine {

struct Option {
  std::string_view key;
  std::string_view placeholder;
  std::string_view help;
  void (*set)(Scene& scene, std::string_view value);
};

std::span<const Option> scene_options();

// Throws an InputError that names `key`.
std::vector<Axis> read_axes(std::string_view key, std::string_view text, size_t count);

std::string_view name_of(Axis axis);
std::string_view name_of(Fraction fraction);
std::string_view name_of(Backend backend);
std::string_view name_of(Precision precision);
std::string_view name_of(Method method);

}  // namespace hadal::engine
