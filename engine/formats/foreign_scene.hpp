// What the readers and writers of other programs' files have in common.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hadal/files.hpp"

namespace hadal::engine {

// A file's text, and what it loses of the scene's look.
struct SceneText {
  std::string text;
  std::vector<std::string> warnings;
};

// "store sqr mul" for 3, and nothing for 1.
std::string words_for_power(int power);

// Sets the formula to a cycle of opcode lines, by name if it has one. Throws an InputError that
// names `key` if it cannot be drawn.
void set_cycle(Scene& scene, std::string_view key, std::vector<std::string> lines);

// The scene's opcode lines; none for a polynomial other than z^p + c.
std::vector<std::string> cycle_of(const Scene& scene);

// Raises a radius under 2 to 2, with a warning. That changes counts, but not the set.
void set_escape_radius(SceneFile& file, std::string_view key, double radius);

// Throws an InputError for what neither Kalles Fraktaler nor Fraktaler 3 can hold.
void require_parameter_plane(const Scene& scene, std::string_view format);

bool has_usual_look(const Scene& scene);

}  // namespace hadal::engine
