#pragma once

#include "formats/format.h"

/// What Python's cProfile and profile write.
namespace spent::formats::pstats {

bool sniff(std::string_view head);
void read(Reading& reading);

}  // namespace spent::formats::pstats
