#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "engine/checks/bench.hpp"
#include "engine/checks/machine.hpp"
#include "engine/formats/atomic_file.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/scene_arguments.hpp"
#include "tools/cli/stats_json.hpp"
#include "tools/cli/terminal.hpp"

namespace hadal::cli {
namespace {

struct BenchArguments {
  SceneArguments options;
  std::vector<std::string> files;
  std::string json;
  std::string cpu_target;
};

double pixels_per_second(const engine::BenchRow& row) {
  return 1.0 * row.width * row.height / row.frame.stats.pixel_seconds;
}
double iterations_per_second(const engine::BenchRow& row) {
  return row.frame.stats.total_iterations / row.frame.stats.pixel_seconds;
}

std::string bench_line(const engine::BenchRow& row) {
  const Stats& stats = row.frame.stats;
  return fmt::format("{:<25} {:<4} {:<17} {:>9.3f} {:>7.3f} {:>7.3f} {:>8.1f} {:>9.2e} {:>5}  {}",
                     row.name, stats.backend, stats.method + " " + stats.precision,
                     stats.reference_seconds, stats.pixel_seconds, stats.compute_seconds,
                     pixels_per_second(row) / 1e6, iterations_per_second(row),
                     row.peak_share > 0 ? fmt::format("{:.0f}%", 100 * row.peak_share) : "-",
                     row.frame.verdict.wrong.empty() ? "ok" : "WRONG");
}

nlohmann::ordered_json bench_json(const engine::BenchRow& row) {
  nlohmann::ordered_json json = {{"name", row.name}, {"width", row.width}, {"height", row.height}};
  json.update(stats_json(row.frame.stats));
  json.update(nlohmann::ordered_json{{"kernel_seconds", row.frame.kernel_seconds},
                                     {"pixels_per_second", pixels_per_second(row)},
                                     {"iterations_per_second", iterations_per_second(row)},
                                     {"peak_share", row.peak_share},
                                     {"checked_pixels", row.frame.verdict.settled},
                                     {"wrong_pixels", row.frame.verdict.wrong.size()}});
  return json;
}

std::optional<kernels::CpuTarget> named_target(const engine::Machine& machine,
                                               const std::string& name) {
  if (name.empty()) return std::nullopt;
  const auto found = std::ranges::find(machine.cpu_targets, name, &kernels::CpuTarget::name);
  if (found == machine.cpu_targets.end())
    throw InputError(
        fmt::format("--cpu-target: this processor has no {}; see `hadal devices`", name));
  return *found;
}

void run_bench(const BenchArguments& arguments) {
  const engine::Machine machine = engine::this_machine();
  // Counts alone, as other programs are timed, and on the GPU if there is one, however quick the
  // view.
  const auto prepared = [&](Scene scene) {
    scene.channels = {true, true, false, false, false};
    if (scene.backend == Backend::kAuto)
      scene.backend = machine.gpus.empty() ? Backend::kCpu : Backend::kCuda;
    return arguments.options.applied_to(scene);
  };
  std::vector<engine::NamedScene> scenes =
      arguments.files.empty() ? engine::builtin_views() : std::vector<engine::NamedScene>();
  for (const std::filesystem::path file : arguments.files)
    scenes.push_back({file.stem().string(), load_scene(file)});
  for (engine::NamedScene& named : scenes) named.scene = prepared(named.scene);

  Terminal terminal(Terminal::Warnings::kHidden);
  std::optional<engine::AtomicFile> json_file;
  if (!arguments.json.empty()) json_file.emplace(arguments.json);
  nlohmann::ordered_json json = {{"processor", machine.processor},
                                 {"results", nlohmann::ordered_json::array()}};
  bool right = true;
  const auto report = [&](const engine::BenchRow& row) {
    if (json["results"].empty())
      terminal.print(
          "view                      on   by                reference  pixels   total  Mpixel/s   "
          "iter./s  peak");
    terminal.print(bench_line(row));
    json["results"].push_back(bench_json(row));
    right = right && row.frame.verdict.wrong.empty();
  };
  const engine::BenchRequest request = {named_target(machine, arguments.cpu_target),
                                        Terminal::control(), report};
  if (arguments.files.empty()) {
    Scene classic = prepared(engine::classic_view());
    classic.method = Method::kDirect;
    engine::bench_shallow(classic, request);
  }
  engine::bench_scenes(scenes, request);
  if (json_file) {
    json_file->append(json_text(json));
    json_file->commit();
  }
  if (!right) throw CheckFailed("a timed image is wrong");
}

}  // namespace

void add_bench(CLI::App& app) {
  const auto arguments = std::make_shared<BenchArguments>();
  CLI::App& command =
      *app.add_subcommand("bench", "Time the built-in views or given scenes, and check each image");
  command.add_option("FILE", arguments->files, "Scenes to time in place of the built-in ones")
      ->type_name("");
  command.add_option("--json", arguments->json, "Write the results as JSON too")->type_name("FILE");
  command
      .add_option("--cpu-target", arguments->cpu_target,
                  "An instruction set from `hadal devices` (the best)")
      ->type_name("NAME");
  arguments->options.add_only(
      command, {"size", "channels", "backend", "precision", "method", "threads", "devices"});
  command.callback([arguments] { run_bench(*arguments); });
}

}  // namespace hadal::cli
