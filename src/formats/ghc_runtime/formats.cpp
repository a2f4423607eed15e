#include "formats/ghc_runtime/eventlog.h"
#include "formats/ghc_runtime/heap_profile.h"
#include "formats/registry.h"

namespace spent::formats {

std::vector<Format> ghc_runtime_formats() {
  return {
      {.name = "ghc-hp", .sniff = heap_profile::sniff, .read = heap_profile::read},
      {.name = "ghc-eventlog", .sniff = eventlog::sniff, .read = eventlog::read},
  };
}

}  // namespace spent::formats
