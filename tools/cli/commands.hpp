// The subcommands. Each adds itself to the parser, with a callback that does its work.
#pragma once

#include <CLI/CLI.hpp>
#include <stdexcept>

namespace hadal::cli {

// A check ran to the end and found wrong pixels.
class CheckFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void add_render(CLI::App& app);
void add_explore(CLI::App& app);
void add_zoom(CLI::App& app);
void add_colour(CLI::App& app);
void add_convert(CLI::App& app);
void add_info(CLI::App& app);
void add_find(CLI::App& app);
void add_volume(CLI::App& app);
void add_verify(CLI::App& app);
void add_compare(CLI::App& app);
void add_devices(CLI::App& app);
void add_selftest(CLI::App& app);
void add_bench(CLI::App& app);
void add_manual(CLI::App& app);

}  // namespace hadal::cli
