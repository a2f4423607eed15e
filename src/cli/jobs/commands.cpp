#include "cli/command.h"

namespace spent::cli {

void add_jobs_commands(Commands& /*commands*/) {}

}  // namespace spent::cli
