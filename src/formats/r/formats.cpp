#include "formats/exporter.h"
#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> r_formats() { return {}; }

std::vector<Exporter> r_exporters() { return {}; }

}  // namespace spent::formats
