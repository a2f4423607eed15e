#pragma once

#include <string>

#include "base/limits.h"
#include "base/units.h"

namespace spent {

/// A reader that builds a stack frame by frame refuses at the limit, before the stack has filled the memory.
inline std::string deep_stack_refusal() {
  return "a stack is deeper than the limit of " + count_of(limits::kDepth, "frame");
}

}  // namespace spent
