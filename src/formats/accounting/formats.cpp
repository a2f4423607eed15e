#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> accounting_formats() { return {}; }

}  // namespace spent::formats
