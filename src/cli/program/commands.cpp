#include "cli/command.h"

namespace spent::cli {

void add_program_commands(Commands& /*commands*/) {}

}  // namespace spent::cli
