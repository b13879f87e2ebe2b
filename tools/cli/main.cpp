#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <new>

#include "hadal/render.hpp"
#include "tools/cli/commands.hpp"

namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

int fail(int status, const char* cause) {
  std::fprintf(stderr, "hadal: %s\n", cause);
  return status;
}

int run(int argc, char** argv) {
  CLI::App app("Hadal draws the Mandelbrot set and its kin at any depth.", "hadal");
  app.set_version_flag("--version", "hadal " HADAL_VERSION);
  app.require_subcommand(0, 1);
  hadal::cli::add_render(app);
  hadal::cli::add_explore(app);
  hadal::cli::add_zoom(app);
  hadal::cli::add_colour(app);
  hadal::cli::add_convert(app);
  hadal::cli::add_info(app);
  hadal::cli::add_find(app);
  hadal::cli::add_volume(app);
  hadal::cli::add_verify(app);
  hadal::cli::add_compare(app);
  hadal::cli::add_devices(app);
  hadal::cli::add_selftest(app);
  hadal::cli::add_bench(app);
  hadal::cli::add_manual(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  }
  if (!app.get_subcommands().empty()) return 0;
  std::fputs(app.help().c_str(), stderr);
  return kBadInput;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const CLI::ParseError& error) {
    return fail(kBadInput, error.what());
  } catch (const hadal::InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "out of memory");
  } catch (const std::exception& error) {
    return fail(kFailed, error.what());
  }
}
