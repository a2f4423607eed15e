#pragma once

#include <string>
#include <string_view>

namespace spent {

/// The name in C++, Fortran or Haskell that a symbol stands for, with any "@plt" or "@@VERSION" kept; any
/// other text unchanged.
std::string demangled(std::string_view symbol);

}  // namespace spent
