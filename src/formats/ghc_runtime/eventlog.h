#pragma once

#include "formats/format.h"

/// The time samples, heap censuses and markers in GHC's binary eventlog.
namespace spent::formats::eventlog {

bool sniff(std::string_view head);
void read(Reading& reading);

}  // namespace spent::formats::eventlog
