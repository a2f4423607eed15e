#include "cli/command.h"

namespace spent::cli {

void add_profile_commands(Commands& /*commands*/) {}

}  // namespace spent::cli
