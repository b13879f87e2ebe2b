#include "tools/cli/commands.hpp"

namespace hadal::cli {

void add_convert(CLI::App& /*app*/) {}

}  // namespace hadal::cli
