#include "cli/command.h"

namespace spent::cli {

void add_normalise_commands(Commands& /*commands*/) {}

}  // namespace spent::cli
