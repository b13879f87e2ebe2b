// rust-fractal's .toml. Errors are InputErrors that name the key.
#pragma once

#include "engine/formats/toml_keys.hpp"
#include "hadal/files.hpp"

namespace hadal::engine {

bool is_rust_fractal_file(const toml::table& table);
SceneFile read_rust_fractal_file(const TomlKeys& keys);

}  // namespace hadal::engine
