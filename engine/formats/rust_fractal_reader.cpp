#include "engine/formats/rust_fractal_reader.hpp"

#include "engine/scene/limits.hpp"
#include "engine/scene/opcode_text.hpp"
#include "engine/scene/words.hpp"

namespace hadal::engine {

bool is_rust_fractal_file(const toml::table& table) {
  // With a key of Hadal's beside them, these two are a slip in one of its files.
  return (table.contains("real") || table.contains("imag")) && !table.contains("re") &&
         !table.contains("im") && !table.contains("formula") && !table.contains("size");
}

SceneFile read_rust_fractal_file(const TomlKeys& keys) {
  SceneFile file = {{}, "rust-fractal", {}};
  Scene& scene = file.scene;
  const auto coordinate = [&](std::string_view key, std::string_view usual) {
    if (!keys.has(key))
      file.warnings.push_back(fmt::format("{}: it is missing, so it is {}", key, usual));
    return keys.decimal(key, usual);
  };
  scene.re = coordinate("real", "-0.75");
  scene.im = coordinate("imag", "0");
  scene.zoom = coordinate("zoom", "1");
  scene.iterations = keys.whole("iterations", 1000, 1, kMostIterations);
  scene.rotate = keys.real("rotate", 0);
  // Its imaginary axis points down.
  scene.reflect = true;
  scene.escape_radius = 1e8;
  if (keys.has("image_width") || keys.has("image_height")) {
    scene.width = static_cast<int32_t>(keys.whole("image_width", 1000, 1, kLongestSide));
    scene.height = static_cast<int32_t>(keys.whole("image_height", 1000, 1, kLongestSide));
  }
  constexpr std::array<std::string_view, 2> kTypes = {"mandelbrot", "burningship"};
  if (read_choice<bool>("fractal_type", keys.text("fractal_type", kTypes[0]), kTypes))
    scene.formula = "burning-ship";
  scene.power = static_cast<int>(keys.whole("fractal_power", 2, 2, kHighestPower));
  if (keys.is_filled("palette"))
    file.warnings.emplace_back("palette: Hadal uses its own colours for rust-fractal's files");
  return file;
}

}  // namespace hadal::engine
