#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> futhark_formats() { return {}; }

}  // namespace spent::formats
