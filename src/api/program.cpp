#include <spent/program.h>

#include "analysis/inputs.h"
#include "api/document_state.h"

namespace spent {

ProgramTree::ProgramTree(const Document& document) : program_(Access::contents(document).program) {
  analysis::require_model(Access::contents(document), formats::Model::program);
}

}  // namespace spent
