#include "tools/cli/commands.hpp"

namespace hadal::cli {

void add_info(CLI::App& /*app*/) {}

}  // namespace hadal::cli
