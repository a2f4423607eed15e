#include "formats/ghc/ghc.h"
#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> ghc_formats() {
  return {{"ghc-prof", Model::profile, ghc::sniff_report, ghc::read_report},
          {"ghc-json", Model::profile, ghc::sniff_json, ghc::read_json_profile}};
}

}  // namespace spent::formats
