#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> ghc_formats() { return {}; }

}  // namespace spent::formats
