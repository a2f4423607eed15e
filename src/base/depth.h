#pragma once

#include <string>

#include "base/limits.h"
#include "base/units.h"

namespace spent {

/// The error for a stack of more than limits::kDepth frames. Readers check as they go, to bound their memory.
inline std::string deep_stack_refusal() {
  return "a stack is deeper than the limit of " + count_of(limits::kDepth, "frame");
}

}  // namespace spent
