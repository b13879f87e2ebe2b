// Tells by its content which program wrote a text, and reads it.
#pragma once

#include <optional>
#include <string_view>

#include "hadal/files.hpp"

namespace hadal::engine {

enum class Wanted { kScene, kLook };

// Nothing if the text shows no sign of any program, as an editor's comment does not. Throws an
// InputError that names the key.
std::optional<SceneFile> recognise_scene(std::string_view text, Wanted wanted = Wanted::kScene);

// The same, but takes any other text for a file of Hadal's, whose reader says what is wrong.
SceneFile parse_any_scene(std::string_view text, Wanted wanted = Wanted::kScene);

}  // namespace hadal::engine
