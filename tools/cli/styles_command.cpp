#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "engine/formats/scenes/styles.hpp"
#include "engine/jobs/still/style_sheet.hpp"
#include "engine/support/stopwatch.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/scene_arguments.hpp"
#include "tools/cli/terminal.hpp"

namespace hadal::cli {
namespace {

struct StylesArguments {
  SceneArguments scene;
  std::vector<std::string> outputs;
  std::string printed;
};

// A file's size and samples are those of a finished picture, so only options set a panel's.
Scene panel_of(const SceneArguments& arguments) {
  constexpr double kPanelSide = 640;
  constexpr int kPanelSamples = 4;
  Scene panel = arguments.scene();
  if (!arguments.has("size")) {
    const double scale = std::min(1.0, kPanelSide / std::max(panel.width, panel.height));
    for (int32_t* side : {&panel.width, &panel.height})
      *side = std::max(1, static_cast<int32_t>(std::lround(*side * scale)));
  }
  if (!arguments.has("samples")) panel.samples = kPanelSamples;
  return panel;
}

void run_styles(const StylesArguments& arguments) {
  if (!arguments.printed.empty())
    return fmt::print("{}", engine::style_named(arguments.printed).text);
  if (arguments.outputs.empty()) {
    if (!arguments.scene.file().empty()) throw InputError("name the sheet, as in -o sheet.png");
    for (const engine::Style& style : engine::styles())
      fmt::print("{:<12} {}\n", style.name, style.description());
    return;
  }
  const engine::Stopwatch stopwatch;
  const Scene panel = panel_of(arguments.scene);
  Terminal terminal;
  engine::Reporter reporter(Terminal::control());
  const size_t styles =
      write_style_sheet(panel, {arguments.outputs.begin(), arguments.outputs.end()}, reporter);
  terminal.print(fmt::format("{}: {} styles of {}x{} in {}", fmt::join(arguments.outputs, ", "),
                             styles, panel.width, panel.height,
                             duration_text(stopwatch.seconds())));
}

}  // namespace

void add_styles(CLI::App& app) {
  const auto [command, arguments] = add_command(
      app, "styles", run_styles, "List the built-in styles, or show a place in all of them");
  CLI::Option* const output =
      add_option(command, "-o,--output", "OUT", arguments.outputs,
                 "A sheet to write; --size and --samples are of each panel (640 wide, 4)")
          ->allow_extra_args(false);
  add_option(command, "--print", "NAME", arguments.printed,
             "Print a style's file, to change and give to --look")
      ->excludes(output);
  arguments.scene.add_place(command);
  arguments.scene.add_only(command, {"samples"});
}

}  // namespace hadal::cli
