#include "tools/cli/scene_arguments.hpp"

#include <algorithm>

#include "engine/scene/options.hpp"

namespace hadal::cli {
namespace {

void add_option(CLI::App& command, const engine::Option& option,
                std::map<std::string, std::string>& values) {
  const std::string key(option.key);
  command
      .add_option_function<std::string>(
          "--" + key, [&values, key](const std::string& value) { values[key] = value; },
          std::string(option.help))
      ->type_name(std::string(option.placeholder))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
      ->group(option.help.empty() ? "" : "Scene");
}

}  // namespace

void SceneArguments::add_to(CLI::App& command) {
  command
      .add_option("FILE", file_,
                  "A scene file, or a PNG or EXR that Hadal wrote; options override it")
      ->type_name("")
      ->check([](const std::string& name) { return name.empty() ? "the name is empty" : ""; });
  for (const engine::Option& option : engine::scene_options()) add_option(command, option, values_);
}

void SceneArguments::add_only(CLI::App& command, std::initializer_list<std::string_view> keys) {
  for (const engine::Option& option : engine::scene_options()) {
    if (std::ranges::find(keys, option.key) != keys.end()) add_option(command, option, values_);
  }
}

Scene SceneArguments::scene() const {
  return applied_to(file_.empty() ? Scene() : load_scene(file_));
}

Scene SceneArguments::applied_to(Scene scene) const {
  for (const auto& [key, value] : values_) set_option(scene, key, value);
  return scene;
}

}  // namespace hadal::cli
