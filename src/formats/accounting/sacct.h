#pragma once

#include <string_view>

#include "formats/format.h"

/// The output of Slurm's sacct, in any layout and with any columns.
namespace spent::formats::accounting {

bool sniff_sacct(std::string_view head);
void read_sacct(Reading& reading);

}  // namespace spent::formats::accounting
