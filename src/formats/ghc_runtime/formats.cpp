#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> ghc_runtime_formats() { return {}; }

}  // namespace spent::formats
