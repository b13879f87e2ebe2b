#include "tools/cli/look_arguments.hpp"

#include "engine/scene/look_options.hpp"

namespace hadal::cli {

void LookArguments::add_to(CLI::App& command) {
  add(command, engine::look_options(), "Look");
  add(command, engine::encoding_options(), "Output");
}

void LookArguments::add(CLI::App& command, std::span<const engine::Option> options,
                        const std::string& group) {
  for (const engine::Option& option : options) {
    const std::string key(option.key);
    const std::string help(option.help);
    const auto take = [this, key](const std::string& value) { values_[key] = value; };
    CLI::Option* added = option.placeholder == engine::kTruthPlaceholder
                             ? command.add_flag("--" + key)->description(help)->each(take)
                             : command.add_option_function<std::string>("--" + key, take, help)
                                   ->type_name(std::string(option.placeholder));
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)->group(help.empty() ? "" : group);
  }
}

Scene LookArguments::applied_to(Scene scene) const {
  for (const auto& [key, value] : values_) set_option(scene, key, value);
  return scene;
}

}  // namespace hadal::cli
