#include "cli/command.h"

namespace spent::cli {

void add_report_commands(Commands& /*commands*/) {}

}  // namespace spent::cli
