#include <spent/program.h>

#include "api/document_state.h"

namespace spent {

ProgramTree::ProgramTree(const Document& document) : program_(Access::contents(document).program) {
  if (!program_) throw Error(Access::contents(document).name + ": this is not an array program");
}

}  // namespace spent
