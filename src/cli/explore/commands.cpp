#include "cli/command.h"

namespace spent::cli {

void add_explore_commands(Commands& /*commands*/) {}

}  // namespace spent::cli
