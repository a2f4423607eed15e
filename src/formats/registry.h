#pragma once

#include <vector>

#include "formats/format.h"

namespace spent::formats {

/// Every format that can be read, in the order in which they are tried.
const std::vector<Format>& all_formats();

// Each folder lists its own, in its formats.cpp.
std::vector<Format> ghc_formats();
std::vector<Format> ghc_runtime_formats();
std::vector<Format> r_formats();
std::vector<Format> futhark_formats();
std::vector<Format> interchange_formats();
std::vector<Format> accounting_formats();
std::vector<Format> accelerate_formats();

}  // namespace spent::formats
