#pragma once

#include "formats/format.h"

/// What Accelerate's `show` prints, in any release from 0.15 on.
namespace spent::formats::accelerate {

bool sniff_program(std::string_view head);
void read_program(Reading& reading);

}  // namespace spent::formats::accelerate
