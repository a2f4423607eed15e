#pragma once

#include "formats/exporter.h"
#include "formats/format.h"

/// The text that Callgrind, Cachegrind and Xdebug write: costs of lines and of calls, but no stacks.
namespace spent::formats::callgrind {

bool sniff(std::string_view head);
void read(Reading& reading);
void write(Exporting& exporting);

}  // namespace spent::formats::callgrind
