#include "formats/futhark/futhark.h"
#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> futhark_formats() {
  return {{"futhark-report", Model::profile, futhark::sniff_report, futhark::read_report},
          {"futhark-bench", Model::profile, futhark::sniff_bench, futhark::read_bench}};
}

}  // namespace spent::formats
