#include "engine/formats/any_scene.hpp"

#include <fmt/core.h>

#include "engine/formats/f3_file.hpp"
#include "engine/formats/imagina_reader.hpp"
#include "engine/formats/kf_file.hpp"
#include "engine/formats/rust_fractal_reader.hpp"
#include "engine/formats/scene_file.hpp"
#include "engine/scene/words.hpp"

namespace hadal::engine {
namespace {

std::optional<toml::table> table_if_toml(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

// Such a line marks TOML with a slip in it. A "zoom: 5" there must not make it a .kfr.
bool has_assignment(std::string_view text) {
  for (const std::string& line : split(text, "\r\n")) {
    const size_t key_end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz_-. \t");
    if (key_end != 0 && key_end != std::string::npos && line[key_end] == '=') return true;
  }
  return false;
}

SceneFile own_scene_file(std::string_view text) { return {parse_scene(text), "Hadal", {}}; }

}  // namespace

std::optional<SceneFile> recognise_scene(std::string_view text, Wanted wanted) {
  const auto require_scene_wanted = [&](std::string_view program) {
    if (wanted == Wanted::kLook)
      throw InputError(fmt::format("Hadal takes no look from a file of {}", program));
  };
  // TOML goes first, as a shader within it may hold lines like Kalles Fraktaler's.
  if (const std::optional<toml::table> table = table_if_toml(text)) {
    if (is_f3_file(*table)) {
      require_scene_wanted("Fraktaler 3");
      return read_f3_file({*table, text});
    }
    if (is_rust_fractal_file(*table)) {
      require_scene_wanted("rust-fractal");
      return read_rust_fractal_file({*table, text});
    }
    if (table->contains("re")) return own_scene_file(text);
    return std::nullopt;
  }
  if (has_assignment(text)) return std::nullopt;
  const KeyLines keys(text);
  if (is_imagina_file(keys)) {
    require_scene_wanted("Imagina");
    return read_imagina_file(keys);
  }
  if (!is_kf_file(keys)) return std::nullopt;
  return wanted == Wanted::kLook ? read_kf_palette(keys) : read_kf_file(keys);
}

SceneFile parse_any_scene(std::string_view text, Wanted wanted) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(
        "it is not UTF-8 text, a PNG, a JPEG or an EXR; save a text as UTF-8, a TIFF's location as "
        ".kfr, and Imagina's .im as .imt");
  }
  std::optional<SceneFile> file = recognise_scene(text, wanted);
  return file ? std::move(*file) : own_scene_file(text);
}

}  // namespace hadal::engine
