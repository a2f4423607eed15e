#include <spent/program.h>

#include "api/document_state.h"
#include "base/diagnostics.h"

namespace spent {

ProgramTree::ProgramTree(const Document& document) : program_(Access::contents(document).program) {
  if (!program_) fail_on(Access::contents(document).name, "this is not an array program");
}

}  // namespace spent
