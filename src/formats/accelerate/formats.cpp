#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> accelerate_formats() { return {}; }

}  // namespace spent::formats
