#pragma once

#include "formats/format.h"

/// GHC's .hp file: censuses of the live heap, as text.
namespace spent::formats::heap_profile {

bool sniff(std::string_view head);
void read(Reading& reading);

}  // namespace spent::formats::heap_profile
