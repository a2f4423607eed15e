#pragma once

#include <spent/diagnostics.h>

#include <string>
#include <vector>

#include "program/flow.h"

namespace spent::program {

/// A finding, and the step that it points at.
struct FlowFinding {
  Finding finding;
  StepId step;
};

/// Work that the program need not do, in the order of the text. docs/programs.md has the rules.
std::vector<FlowFinding> find_waste(const Program& program, const Flow& flow, const std::string& file);

}  // namespace spent::program
