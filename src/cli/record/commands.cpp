#include "cli/command.h"

namespace spent::cli {

void add_record_commands(Commands& /*commands*/) {}

}  // namespace spent::cli
