#include "formats/r/r.h"
#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> r_formats() {
  return {{"rprof", Model::profile, r::sniff_rprof, r::read_rprof},
          {"rprofmem", Model::profile, r::sniff_rprofmem, r::read_rprofmem}};
}

std::vector<Exporter> r_exporters() {
  return {{.name = "frames", .write = r::write_frames, .signature = r::kFramesHeader}};
}

}  // namespace spent::formats
