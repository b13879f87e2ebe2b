#include <fmt/core.h>

#include "engine/checks/selftest.hpp"
#include "engine/scene/options.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/terminal.hpp"

namespace hadal::cli {
namespace {

void run_selftest() {
  Terminal terminal(Terminal::Warnings::kHidden);
  const engine::Machine machine = engine::this_machine();
  int passed = 0;
  int failed = 0;
  terminal.print("back end      method        precision   views  pixels  worst shift");
  engine::selftest(machine, Terminal::control(), [&](const engine::SelftestRow& row) {
    ++(row.failure.empty() ? passed : failed);
    terminal.print(fmt::format("{:<13} {:<13} {:<11} {:>5} {:>7} {:>12.1e}  {}", row.backend,
                               engine::name_of(row.method), engine::name_of(row.precision),
                               row.views, row.settled, row.worst_shift,
                               row.failure.empty() ? "ok" : "FAILED: " + row.failure));
  });
  if (machine.gpus.empty()) terminal.print("cuda          skipped: " + machine.why_no_gpus);
  terminal.print(fmt::format("{} passed, {} failed", passed, failed));
  if (failed > 0) throw CheckFailed("the self-test failed");
}

}  // namespace

void add_selftest(CLI::App& app) {
  app.add_subcommand("selftest", "Check every back end, method and precision here against MPFR")
      ->callback(run_selftest);
}

}  // namespace hadal::cli
