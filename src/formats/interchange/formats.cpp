#include "formats/exporter.h"
#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> interchange_formats() { return {}; }

std::vector<Exporter> interchange_exporters() { return {}; }

}  // namespace spent::formats
