#pragma once

#include <string>

#include "program/flow.h"

namespace spent::program {

/// What a step or a fused producer does to its elements, on one line of at most about 120 columns, with
/// arrays under their names in the flow: "(+) · from 0.0", "\x0 -> a0 ! x0 * a1 ! x0 · over shape a0".
std::string short_code(const Program& program, const Flow& flow, const Step& step);
std::string short_code(const Program& program, const Flow& flow, const Fused& fused);

}  // namespace spent::program
