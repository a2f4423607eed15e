#include "cli/command.h"

namespace spent::cli {

void add_diff_commands(Commands& /*commands*/) {}

}  // namespace spent::cli
