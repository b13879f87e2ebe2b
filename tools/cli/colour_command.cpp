#include "tools/cli/commands.hpp"

namespace hadal::cli {

void add_colour(CLI::App& /*app*/) {}

}  // namespace hadal::cli
